/** Literals and comments, which may hold braces; a spec or a hook; the opening of a body; a bracket. */
const TOKEN =
  /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.){1,10}'|\/\/.*|\/\*[^]*?(?:\*\/|$)|(?<spec>(?:It|Specify|(?:Before|After)Each)\()|(?<body>\bfunc\([\w .]{0,80}\) \{)|[(){}]/g;

/**
 * Go text with the bodies of its specs and hooks emptied, and every other token in its place.
 * Those bodies are most of a suite and name no spec, and parsing them is most of the time.
 */
export function withoutSpecBodies(text: string): string {
  let kept = '';
  let done = 0;
  const open: string[] = [];
  let emptying: { from: number; depth: number } | null = null;
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    if (groups!.spec) open.push('spec');
    else if (groups!.body && !emptying && open.at(-1) === 'spec') {
      emptying = { from: index + token.length, depth: open.push('{') };
    } else if (groups!.body || token === '(' || token === '{') open.push('{');
    else if (token === ')' || token === '}') {
      if (open.length === emptying?.depth) {
        const lines = text.slice(emptying.from, index).split('\n');
        kept += text.slice(done, emptying.from) + '\n'.repeat(lines.length - 1);
        kept += ' '.repeat(lines.at(-1)!.length);
        done = index;
        emptying = null;
      }
      open.pop();
    }
  }
  return kept + text.slice(done);
}
