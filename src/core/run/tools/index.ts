import * as z from 'zod/mini';
import type { ToolDescription } from '../../model/tools';
import { compareTool } from './compare';
import { explainTestTool } from './explain-test';
import { objectTool } from './object';
import { evidenceTool, queryTool } from './records';
import type { Tool } from './tool';
import { triageTool } from './triage';
import { unitTool } from './unit';

/** What agents can ask, over MCP and in the editor. Each is made of the tables' requests. */
export const TOOLS: Record<string, Tool> = {
  triage: triageTool,
  explain_test: explainTestTool,
  query: queryTool,
  evidence: evidenceTool,
  object: objectTool,
  compare: compareTool,
  unit: unitTool,
};

export function describeTools(): ToolDescription[] {
  return Object.entries(TOOLS).map(([name, { title, description, schema }]) => {
    const { properties = {}, required = [] } = z.toJSONSchema(schema);
    const inputSchema = { type: 'object', properties, required, additionalProperties: false };
    return { name, title, description, inputSchema } as ToolDescription;
  });
}
