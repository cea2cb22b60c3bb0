import { randomBytes } from 'node:crypto';

/** A view's whole document. It holds no text from a run: the view asks for what it shows. */
export function pageHtml(urls: { script: string; style: string; cspSource: string }): string {
  const nonce = randomBytes(18).toString('base64');
  // The toolkit adds a style element to learn whether it can draw focus rings, and looks for this.
  const styleNonce = randomBytes(18).toString('base64');
  const policy = [
    `default-src 'none'`,
    `script-src 'nonce-${nonce}'`,
    `style-src ${urls.cspSource} 'nonce-${styleNonce}'`,
    `font-src ${urls.cspSource}`,
    `base-uri 'none'`,
    `form-action 'none'`,
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${styleNonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${urls.style}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${urls.script}"></script>
  </body>
</html>`;
}
