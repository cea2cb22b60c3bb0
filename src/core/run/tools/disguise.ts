import type { RunRequests, Triage } from '../../model/run';
import { AS_IT_IS, type Anonymize } from '../../report/anonymize';
import { anonymizerFor } from '../../report/share';

const PLACEHOLDER = /(?<![a-z\d])(?:ip|host|user)-\d+(?!-?\d)/g;
const QUERY_TERM = /(-?)((?:"(?:\\.|[^"\\])*"|[^\s()"])+)/g;
const MOST_READINGS = 8;

/** Replaces a run's addresses, hosts and users in replies, and reads them back in arguments. */
export class Disguise {
  private constructor(
    readonly hide: Anonymize,
    private readonly spellings: ReadonlyMap<string, ReadonlySet<string>>,
  ) {}

  static readonly NONE = new Disguise(AS_IT_IS, new Map());

  static async forRun(run: RunRequests, triage: Triage): Promise<Disguise> {
    const spellings = new Map<string, Set<string>>();
    const hide = await anonymizerFor(run, triage, (placeholder, spelling) =>
      spellings.set(placeholder, (spellings.get(placeholder) ?? new Set<string>()).add(spelling)),
    );
    return new Disguise(hide, spellings);
  }

  /** What a text may stand for: a host's short and full names share one placeholder. */
  readings(text: string): string[] {
    let readings = [text];
    for (const placeholder of new Set(text.match(PLACEHOLDER))) {
      const spellings = [...(this.spellings.get(placeholder) ?? [placeholder])];
      readings = readings
        .flatMap((reading) =>
          spellings.map((spelling) =>
            reading.replace(PLACEHOLDER, (found) => (found === placeholder ? spelling : found)),
          ),
        )
        .slice(0, MOST_READINGS);
    }
    return readings;
  }

  readQuery(query: string): string {
    return query.replace(QUERY_TERM, (_, minus: string, term: string) => {
      const readings = this.readings(term);
      return minus + (readings.length > 1 ? `(${readings.join(' OR ')})` : readings[0]);
    });
  }
}
