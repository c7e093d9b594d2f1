import { cliPath } from "./paths.ts";
import { type Process, startProcess } from "./process.ts";

export interface ChainNode extends Pick<Process, "pid" | "stop"> {
  rpc: string;
  contract: `0x${string}`;
  /** Makes a JSON-RPC call, and throws the node's error if there is one. */
  call<T = unknown>(method: string, ...params: unknown[]): Promise<T>;
}

/** Runs `proofworks node` on a free port. */
export async function launchNode(args: string[]): Promise<ChainNode> {
  const { firstLine, pid, stop } = await startProcess(cliPath, ["node", "--port", "0", ...args]);
  const { rpc, contract } = JSON.parse(firstLine);
  return {
    rpc,
    contract,
    pid,
    stop,
    async call<T>(method: string, ...params: unknown[]): Promise<T> {
      const response = await fetch(rpc, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      });
      const { result, error } = (await response.json()) as { result: T; error?: unknown };
      if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
      return result;
    },
  };
}
