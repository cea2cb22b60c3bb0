// A bundle of its own, since loading the SDK would slow every other command.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { READING_REPLIES, type ToolDescription, type ToolReply } from '../core/model/tools';

/** Serves tools on standard input and output, until the client closes the input. */
export async function serveTools(
  descriptions: ToolDescription[],
  call: (name: string, given: unknown, signal: AbortSignal) => Promise<ToolReply>,
): Promise<void> {
  const server = new Server(
    { name: 'inquest', version },
    {
      capabilities: { tools: {} },
      instructions: `To learn why a CI job failed, call triage on its downloaded artifacts. ${READING_REPLIES}`,
    },
  );
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: descriptions.map((tool) => ({ ...tool, annotations })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { text, isError } = await call(params.name, params.arguments, signal);
    return { content: [{ type: 'text', text }], isError };
  });
  const ended = new Promise((resolve) => process.stdin.once('end', resolve));
  await server.connect(new StdioServerTransport());
  await ended;
}
