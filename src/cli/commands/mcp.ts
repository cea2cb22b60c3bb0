import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { describeTools, Toolbox } from '../../core';
import { assetPath } from '../../core/model/assets';
import type * as McpServer from '../mcp-server';
import { reportCommand, workspaceRequest, type ReportOptions } from '../workspace';

export function mcpCommand(): Command {
  return reportCommand('mcp')
    .description('serve the Model Context Protocol on standard input and output, for coding agents')
    .action(async (options: ReportOptions) => {
      // An agent starts its servers in the repository that it works on, or else in any folder.
      const { source = existsSync('.git') ? '.' : undefined, anonymize, cacheDir } = options;
      const workspace = await workspaceRequest({ ...options, source });
      const toolbox = new Toolbox({ cacheDir });
      const { serveTools } = createRequire(__filename)(
        assetPath('mcp-server.js'),
      ) as typeof McpServer;
      await serveTools(describeTools(), (name, given, signal) =>
        toolbox.call({ name, arguments: given, workspace, anonymize }, signal),
      );
      await toolbox.close();
    });
}
