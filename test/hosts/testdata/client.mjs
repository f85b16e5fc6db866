// Lists and calls every tool, resource and prompt with the official SDK, which
// checks each result against its tool's output schema. Prints what it got as JSON.
// usage: node client.mjs CALLS (URL | PROGRAM)
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [calls, server] = [JSON.parse(process.argv[2]), process.argv[3]];
const headers = { Authorization: `Bearer ${process.env.MINDLOG_TOKEN}` };
const client = new Client({ name: "sdk-test", version: "1" });
await client.connect(
  server.startsWith("http:")
    ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers } })
    : new StdioClientTransport({ command: server, env: process.env }),
);

const got = { tools: {}, resources: [], prompts: [] };
for (const { name } of (await client.listTools()).tools) {
  got.tools[name] = await client.callTool({ name, arguments: calls[name] });
}
for (const { uri } of (await client.listResources()).resources) {
  got.resources.push(await client.readResource({ uri }));
}
for (const prompt of (await client.listPrompts()).prompts) {
  const wanted = (prompt.arguments ?? []).filter(({ name }) => name in calls.why_line);
  const args = Object.fromEntries(wanted.map(({ name }) => [name, String(calls.why_line[name])]));
  got.prompts.push(await client.getPrompt({ name: prompt.name, arguments: args }));
}
await client.close();
console.log(JSON.stringify(got));
