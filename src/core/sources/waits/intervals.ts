import { type Checkout, FileCache, readSource, type SourceFile } from '../checkout';
import { type Amount, placeAt, textAmount } from './wait';

const INTERVAL = /^ +["']?([\w./-]+)["']?:\s*(?:\[|- )\s*["']?(\w+)/gm;

const intervalConfigs = new FileCache((text) => /^intervals:/m.test(text));

/** Cluster API's `GetIntervals(spec, name)`: `spec/name` in the e2e config, else `default/name`. */
export async function intervalAmounts(
  checkout: Checkout,
  caller: SourceFile,
  spec: string,
  name: string,
): Promise<Amount[]> {
  const amounts: Amount[] = [];
  for (const source of checkout.files) {
    const isConfig = source.root === caller.root && /(?:config|e2e).*\.ya?ml$/.test(source.file);
    if (!isConfig || !(await intervalConfigs.get(source))) continue;
    const text = readSource(source);
    const entries = [...text.matchAll(INTERVAL)];
    const entry = [spec, 'default']
      .map((owner) => entries.find(([, key]) => key === `${owner}/${name}`))
      .find(Boolean);
    if (!entry) continue;
    const { 0: whole, 2: value = '', index } = entry;
    const offset = index + whole.length - value.length;
    const amount = textAmount(value, placeAt({ ...source, text }, offset, value.length));
    if (amount) amounts.push(amount);
  }
  return amounts;
}
