import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

/** The SDK's own client, on a server that it starts. */
export async function connectMcp(command: string, args: string[], cwd: string) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd }));
  async function call(name: string, given: object) {
    const result = await client.callTool({ name, arguments: { ...given } });
    return { text: result.content[0].text, isError: result.isError, result };
  }
  async function ask(name: string, given: object) {
    const { text, isError } = await call(name, given);
    if (isError) throw new Error(text);
    return JSON.parse(text);
  }
  return { client, call, ask };
}
