import { type Server, serve, withCors } from "./server.ts";

/** A loopback server that speaks OpenAI's chat completions API. */
export interface Model extends Server {
  /** What to give as the model's URL: the origin and `/v1`. */
  endpoint: string;
  name: string;
  /** Every prompt so far. */
  prompts: string[];
  /** Sets what the model says. An object is said as JSON. Until then it answers 503. */
  answer(reply: (prompt: string) => string | object): void;
}

export async function startModel(): Promise<Model> {
  const name = "loopback";
  const prompts: string[] = [];
  let reply: Parameters<Model["answer"]>[0] | undefined;
  const server = await serve(
    withCors(({ url, body }) => {
      if (url.pathname === "/v1/models") return { body: { object: "list", data: [{ id: name }] } };
      if (url.pathname !== "/v1/chat/completions") return { status: 404 };
      const { messages } = JSON.parse(body) as { messages: { content: string }[] };
      const prompt = messages.map(({ content }) => content).join("\n");
      prompts.push(prompt);
      if (!reply) return { status: 503, body: { error: { message: "No answer has been set" } } };
      const said = reply(prompt);
      const content = typeof said === "string" ? said : JSON.stringify(said);
      const choice = { index: 0, finish_reason: "stop", message: { role: "assistant", content } };
      return { body: { object: "chat.completion", model: name, choices: [choice] } };
    }),
  );
  return {
    ...server,
    endpoint: `${server.url}/v1`,
    name,
    prompts,
    answer(next) {
      reply = next;
    },
  };
}
