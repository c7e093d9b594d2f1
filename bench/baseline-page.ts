// The baseline: a docket read as the original app reads it, with genlayer-js and a request for each task.

import { chains, createClient } from "genlayer-js";

const query = new URLSearchParams(location.search);
const client = createClient({ chain: chains.localnet, endpoint: query.get("rpc") ?? "" });
const address = query.get("contract") as `0x${string}`;

function view(functionName: string, ...args: number[]): Promise<unknown> {
  return client.readContract({ address, functionName, args, jsonSafeReturn: true });
}

const [count] = await Promise.all([view("get_task_count"), view("get_escrow_summary")]);
const ids = Array.from({ length: Number(count) }, (_, older) => Number(count) - older);
const tasks = (await Promise.all(ids.map((id) => view("get_task", id)))) as { title: string }[];

for (const { title } of tasks.slice(0, 30)) {
  const row = document.body.appendChild(document.createElement("p"));
  row.dataset.row = "";
  row.textContent = title;
}
