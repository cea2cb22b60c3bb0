import * as vscode from 'vscode';
import { formatCount } from '../../core/model/text';
import type { Page } from './pages';

export const SCHEME = 'inquest';

/** What a read-only document shows: a file of a run, or one page of it. */
export interface Address {
  run: string;
  file: string;
  page: Page | null;
}

/** The path is for the tab, the breadcrumbs and a page's language; the query is what is read back. */
export function toUri(address: Address): vscode.Uri {
  const { run, file, page } = address;
  const suffix = page ? ` (from line ${formatCount(page.from)})` : '';
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${file.replaceAll('!', '/').replace(/^\/+/, '')}${suffix}`,
    query: JSON.stringify({ run, file, page }),
  });
}

export function parseAddress(uri: vscode.Uri): Address | undefined {
  return uri.scheme === SCHEME && uri.query ? (JSON.parse(uri.query) as Address) : undefined;
}

/** The number in the file of a line of the document. */
export function fileLine(address: Address, documentLine: number): number {
  return (address.page?.from ?? 1) + documentLine;
}
