// An injected wallet for tests. Its keys stay in Node, where viem signs with them.

import type { Page } from "@playwright/test";
import { type Hex, numberToHex } from "viem";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import type { ChainNode } from "./harness/index.ts";

const USER_REJECTED = { code: 4001, message: "User rejected the request." };
const UNKNOWN_CHAIN = { code: 4902, message: "Unrecognized chain ID." };

type Fields = Record<string, Hex>;
type Answer = { result: unknown } | { error: typeof USER_REJECTED };

/** It starts locked and on Ethereum's main chain, knowing no other. */
export class TestWallet {
  readonly accounts = [generatePrivateKey(), generatePrivateKey()].map((key) =>
    privateKeyToAccount(key),
  );
  /** Every method that the page has called, oldest first. */
  readonly calls: string[] = [];
  declines = false;
  /** Stands between a request to send and its answer. It may call `send`, and may throw. */
  beforeAnswering = (send: () => Promise<Hex>): Promise<Hex> => send();
  /** Whether its RPC for the node's chain id leads to another chain, as Asimov's does for Bradbury. */
  isOnNamesake = false;
  #current = 0;
  #isConnected = false;
  #chain: Hex = "0x1";
  readonly #knownChains = new Set<Hex>(["0x1"]);
  #page!: Page;
  #node!: ChainNode;

  /** Announces a wallet to the page by EIP-6963, with 100 GEN in each account, or `gen`. */
  static async inject(page: Page, node: ChainNode, { gen = 100n } = {}): Promise<TestWallet> {
    const wallet = new TestWallet();
    wallet.#page = page;
    wallet.#node = node;
    for (const { address } of gen > 0n ? wallet.accounts : []) {
      await node.call("sandbox_fund", address, numberToHex(gen * 10n ** 18n));
    }
    await page.exposeFunction("askWallet", (method: string, params: unknown[]) =>
      wallet.#answer(method, params),
    );
    await page.addInitScript(() => {
      const provider = {
        async request({ method, params = [] }: { method: string; params?: unknown[] }) {
          const { result, error } = await Reflect.get(window, "askWallet")(method, params);
          if (error) throw error;
          return result;
        },
        on(event: string, listener: (detail: unknown) => void) {
          addEventListener(`wallet:${event}`, (told) => listener((told as CustomEvent).detail));
        },
      };
      const detail = {
        info: { uuid: "1", name: "Test Wallet", rdns: "test.wallet", icon: "" },
        provider,
      };
      addEventListener("eip6963:requestProvider", () => {
        dispatchEvent(new CustomEvent("eip6963:announceProvider", { detail }));
      });
    });
    return wallet;
  }

  get address(): Hex {
    return this.accounts[this.#current].address;
  }

  get signatures(): number {
    return this.calls.filter((method) => method === "eth_sendTransaction").length;
  }

  selectAccount(index: number): Promise<void> {
    this.#current = index;
    return this.#tell("accountsChanged", [this.address]);
  }

  selectChain(chain: Hex): Promise<void> {
    this.#chain = chain;
    return this.#tell("chainChanged", chain);
  }

  async #tell(event: string, detail: unknown): Promise<void> {
    await this.#page.evaluate(
      ([name, detail]) => dispatchEvent(new CustomEvent(`wallet:${name}`, { detail })),
      [event, detail],
    );
  }

  async #answer(method: string, params: unknown[]): Promise<Answer> {
    const fields = params[0] as Fields;
    this.calls.push(method);
    if (method === "eth_accounts") return { result: this.#isConnected ? [this.address] : [] };
    if (method === "eth_chainId") return { result: this.#chain };
    if (method === "eth_getCode") {
      return { result: this.isOnNamesake ? "0x" : await this.#node.call(method, ...params) };
    }
    if (this.declines) return { error: USER_REJECTED };
    switch (method) {
      case "eth_requestAccounts":
        this.#isConnected = true;
        return { result: [this.address] };
      case "wallet_addEthereumChain":
        this.#knownChains.add(fields.chainId);
        return { result: null };
      case "wallet_switchEthereumChain":
        if (!this.#knownChains.has(fields.chainId)) return { error: UNKNOWN_CHAIN };
        await this.selectChain(fields.chainId);
        return { result: null };
      case "eth_sendTransaction":
        return this.beforeAnswering(() => this.#send(fields)).then(
          (result) => ({ result }),
          ({ message }: Error) => ({ error: { code: -32603, message } }),
        );
      default:
        return { error: { code: 4200, message: `${method} is not supported.` } };
    }
  }

  async #send({ to, data, value, gas, gasPrice, nonce }: Fields): Promise<Hex> {
    const raw = await this.accounts[this.#current].signTransaction({
      type: "legacy",
      chainId: Number(this.#chain),
      to,
      data,
      value: BigInt(value),
      gas: BigInt(gas),
      gasPrice: BigInt(gasPrice),
      nonce: Number(nonce),
    });
    return this.#node.call("eth_sendRawTransaction", raw);
  }
}
