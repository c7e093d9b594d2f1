import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { GEN, read, unsigned, write } from "../e2e/harness/escrow.ts";
import { GitHub } from "../e2e/harness/github.ts";
import { launchNode } from "../e2e/harness/node.ts";
import { report, test, whole } from "./fixtures.ts";
import { caseAtLimits, caseWithEntries, JURORS, SAY_DONE } from "./large.ts";
import { REPOSITORY, timeCommands, timeTools } from "./scale/commands.ts";
import { addCases } from "./scale/history.ts";
import { timeScreens } from "./scale/screens.ts";
import type { Cost, Timing } from "./scale/subject.ts";

test("every command, tool and screen", async ({ browser, app, relayTo }) => {
});
