import { expect } from "@playwright/test";
import { abi, chains, createClient } from "genlayer-js";
import type { CalldataEncodable } from "genlayer-js/types";
import type { ChainNode } from "./node.ts";

export const GEN = 10n ** 18n;

/** The parameter of `sandbox_sendAs`, which needs no signature. */
export function unsigned(
  from: string,
  method: string,
  args: CalldataEncodable[],
  value = 0n,
): object {
  const data = Buffer.from(abi.calldata.encode({ method, args })).toString("hex");
  return { from, data: `0x${data}`, value: String(value) };
}

/** Sends a write as any account, giving it the value first, and waits until it is final. */
export async function write(node: ChainNode, ...call: Parameters<typeof unsigned>): Promise<void> {
  const [from, , , value] = call;
  if (value) await node.call("sandbox_fund", from, String(value));
  const id = await node.call("sandbox_sendAs", unsigned(...call));
  await expect
    .poll(() => node.call("eth_getTransactionByHash", id))
    .toMatchObject({ status: "FINALIZED" });
}

/** Reads a view through GenLayer's own SDK. */
export function read(
  node: ChainNode,
  functionName: string,
  ...args: CalldataEncodable[]
): Promise<unknown> {
  const client = createClient({ chain: chains.localnet, endpoint: node.rpc });
  return client.readContract({ address: node.contract, functionName, args, jsonSafeReturn: true });
}
