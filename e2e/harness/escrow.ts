import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { abi, chains, createAccount, createClient, generatePrivateKey } from "genlayer-js";
import type { CalldataEncodable } from "genlayer-js/types";
import type { ChainNode } from "./node.ts";
import { cliPath, fromRoot } from "./paths.ts";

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

/** Sends a write to the node's contract as any account, giving it the value first, and waits until it is final. */
export async function write(node: ChainNode, ...call: Parameters<typeof unsigned>): Promise<void> {
  const [from, , , value] = call;
  if (value) await node.call("sandbox_fund", from, String(value));
  const id = await node.call("sandbox_sendAs", { ...unsigned(...call), to: node.contract });
  await expect.poll(() => node.call("gen_getTransactionStatus", id)).toBe("FINALIZED");
}

/** Deploys a module through GenLayer's own SDK, and gives the node with that as its contract. */
export async function deploy(
  node: ChainNode,
  ownerKey: `0x${string}`,
  module: string,
  args: CalldataEncodable[],
): Promise<ChainNode> {
  const account = createAccount(ownerKey);
  const client = createClient({ chain: chains.localnet, endpoint: node.rpc, account });
  const id = await client.deployContract({ code: readFileSync(fromRoot(module)), args });
  const sent = (): Promise<{ data: { contract_address: `0x${string}` } }> =>
    node.call("eth_getTransactionByHash", id);
  await expect.poll(sent).toMatchObject({ status: "FINALIZED" });
  return { ...node, contract: (await sent()).data.contract_address };
}

/** Has a new account deploy a contract that replaces the node's, and gives its address. */
export async function deploySuccessor(node: ChainNode): Promise<`0x${string}`> {
  const env = {
    PROOFWORKS_RPC: node.rpc,
    PROOFWORKS_KEY: generatePrivateKey(),
    PROOFWORKS_HOME: test.info().outputPath("deployer"),
  };
  const command = ["deploy", "--yes", "--json", "--predecessor", node.contract];
  return JSON.parse((await promisify(execFile)(cliPath, command, { env })).stdout).contract;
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
