const FACTORS: Record<string, number> = {
  ...{ n: 1e-9, u: 1e-6, m: 1e-3, '': 1, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15 },
  ...{ Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50 },
};

/** Reads a Kubernetes quantity, such as `500m` or `2Gi`. */
export function parseQuantity(text: unknown): number | null {
  const [, amount, unit = ''] = /^([\d.]+(?:e\d+)?)([a-zA-Z]*)$/.exec(String(text)) ?? [];
  const factor = FACTORS[unit];
  return amount && factor ? Number(amount) * factor : null;
}

export function formatQuantity(amount: number, resource: string): string {
  if (resource === 'cpu')
    return Number.isInteger(amount) ? `${amount}` : `${Math.round(amount * 1000)}m`;
  if (!/memory|storage|hugepages/.test(resource) || amount === 0) return `${amount}`;
  const unit = amount >= 10 * 2 ** 30 || amount % 2 ** 30 === 0 ? 'Gi' : 'Mi';
  return `${Math.round(amount / FACTORS[unit]!)}${unit}`;
}
