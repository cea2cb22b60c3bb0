import { uniqueBy } from '../../model/collections';
import { nodeRange, type SyntaxNode } from '../parser';
import type { Located, Trees } from './trees';
import { type Amount, type Dialect, flagWaits, nodesIn, placeOfNode, touches } from './wait';

/** An argument that limits a wait. Its amount is missing where the source does not tell it. */
export interface Limit {
  value: SyntaxNode;
  amount: Amount | undefined;
}

/** A language in which a wait is a function call. */
interface CallSyntax extends Pick<Dialect, 'language' | 'files'> {
  callType: string;
  /** Other nodes that can hold a limit, such as loops. */
  otherTypes: string[];
  stringTypes: string[];
  calleeName: (node: SyntaxNode) => string;
  enclosingStatement?: (node: SyntaxNode) => SyntaxNode;
  findLimits: (trees: Trees, at: Located) => Promise<Limit[]>;
  followCall: (trees: Trees, call: Located) => Promise<Located | undefined>;
}

export function makeDialect(syntax: CallSyntax): Dialect {
  const { language, files, callType, otherTypes, stringTypes } = syntax;
  return {
    language,
    files,

    async waitsIn(trees, file, lines) {
      const waits = flagWaits(file, nodesIn(file, lines, ...stringTypes), lines);
      for (const node of nodesIn(file, lines, callType, ...otherTypes)) {
        const limits = await syntax.findLimits(trees, { file, node });
        // Few calls have a limit, and going up a tree is slow.
        if (limits.length === 0) continue;
        const statement = nodeRange(syntax.enclosingStatement?.(node) ?? node);
        if (!touches(statement, lines)) continue;
        for (const { value, amount } of limits) {
          const use = placeOfNode({ file, node: value });
          if (amount) waits.push({ callee: syntax.calleeName(node), use, statement, amount });
        }
      }
      return waits;
    },

    async listHelpers(trees, file, lines) {
      const calls = nodesIn(file, lines, callType).filter((call) =>
        touches(nodeRange(call), lines),
      );
      const helpers: Located[] = [];
      for (const node of uniqueBy(calls, (call) => call.firstChild?.text)) {
        const helper = await syntax.followCall(trees, { file, node });
        if (helper) helpers.push(helper);
      }
      return helpers;
    },
  };
}
