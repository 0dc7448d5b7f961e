// The official MCP client against `interlinked mcp serve`, directly and through the proxy, with
// and without the handshake. `tests/cli/mcp/sdk.rs` runs this in a project that has a record.

import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { PROTOCOLS, useEveryTool } from "./tools.js";

const SERVE = ["mcp", "serve"];
const ROUTES = {
  directly: SERVE,
  "through the proxy": ["mcp", "stdio", "--server", "ours", "--", "interlinked", ...SERVE],
};

for (const [route, args] of Object.entries(ROUTES)) {
  for (const [protocol, mode] of Object.entries(PROTOCOLS)) {
    test(`every tool works ${route}, ${protocol}`, async (t) => {
      const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
      const env = { INTERLINKED_AGENT_NAME: "ada" };
      t.after(() => client.close());
      await client.connect(new StdioClientTransport({ command: "interlinked", args, env }));
      await useEveryTool(client, { other: "bo", prompt: "fix the login" });
    });
  }
}
