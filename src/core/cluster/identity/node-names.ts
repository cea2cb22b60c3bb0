import { entryFor } from '../../model/collections';
import { spellings } from '../../model/node-names';

/** Leads from any name or address of a node to the name that its Node has. */
export class NodeNames {
  /** Null where several nodes answer to it. */
  private readonly owners = new Map<string, string | null>();
  private readonly aliases = new Map<string, Set<string>>();

  /** Add the best known first: a name that is another's short name or address is that node. */
  add(name: string, addresses: readonly string[] = [], isCertain = false): void {
    const node = isCertain ? name : this.canonical(name);
    const aliases = entryFor(this.aliases, node, () => new Set());
    for (const alias of [name, ...addresses].flatMap(spellings)) {
      aliases.add(alias);
      const owner = this.owners.get(alias);
      this.owners.set(alias, owner === undefined || owner === node ? node : null);
    }
  }

  canonical(name: string): string {
    if (this.aliases.has(name)) return name;
    const [whole, short] = spellings(name);
    const byShortName = short && this.owners.get(short);
    // `a.east` and `a.west` are two hosts.
    const isOtherDomain = byShortName && byShortName.includes('.');
    return this.owners.get(whole!) ?? ((!isOtherDomain && byShortName) || name);
  }

  /** Every name and address that leads to this node. */
  all(name: string): string[] {
    const node = this.canonical(name);
    const own = [...(this.aliases.get(node) ?? [])].filter((a) => this.owners.get(a) === node);
    return [...new Set([node, name, ...own])];
  }
}
