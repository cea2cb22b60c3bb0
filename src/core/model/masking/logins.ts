import { spansAfterLead, type Span } from './mask';

const ARGUMENT = String.raw`(?:(?<=")[^"\n]*[^"\n\\]|(?<=')[^'\n]+|[^\s"'\\$-][^\s"'\\]*)`;
/** Between two arguments, in a command line or in a printed list. */
const NEXT = String.raw`(?:[ =]|\\*["'], ?\\*(?=["']))`;
const ARGUMENTS = String.raw`[^\n|;&]{0,200}?`;
const argumentAfter = (lead: string): RegExp =>
  new RegExp(String.raw`(${lead}(?:\\{0,7}["'])?)${ARGUMENT}`, 'g');

/** Places that hold a password without naming it. Each has a clue, which is far cheaper to look for. */
const PLACES: [clue: RegExp, ...patterns: RegExp[]][] = [
  [
    /:\/\//,
    // A password may hold `/` and `@`, but `:6443/a@b` is a port and a path.
    /(:\/\/[^\s:/"'[]{0,200}:)(?!\d{1,5}[/?,]|\[redacted)(?:(?:(?!:\/\/)[^\s"]){1,300}(?=@(?!sha256:)[\w[])|(?!\d+…)[^\s/"'…]{1,300}(?=…))/g,
    // A token in the place of the user.
    /(\bhttps?:\/\/)(?:[\w%~+=!*^$-]{12,300}(?=@)|[\w%~+=-]{1,300}(?=:(?:x-oauth-basic)?@))/g,
    /(:\/\/(?:hooks\.slack\.com\/[a-z]{1,20}|discord(?:app)?\.com\/api\/webhooks|[\w.-]{1,100}\.office\.com\/webhookb2)\/)[\w/@-]+/g,
  ],
  [/ig(?:nature)?=/, /((?:[?&;]|\\u0026)(?:sig|(?:x-(?:amz|goog)-)?signature)=)[\w%+/=.!*^~-]+/gi],
  [
    /@/,
    /((?<![\w.:/-])[\w.-]{1,64}:)(?!\/\/)[^\s"]{1,200}?(?=@(?:(?:tcp|unix)\(|(?!sha\d+:)[\w.-]{1,200}:\d{2,5}\b))/g,
    /(\b(?:oracle:\w{1,8}:|sqlplus )\w{1,64}\/)[^\s@]{1,200}(?=@)/g,
  ],
  [
    /uthorization|UTHORIZATION/,
    /(\bauthorization(?:\\{0,7}["'])?(?:[:=] ?(?:\[(?:\]string\{)?)?(?:\\{0,7}["'])?|", ")(?:bearer|basic|token|negotiate|ntlm|apikey|splunk|sharedkey|ssws)(?: +|%20))[^\s"'`\\,;)[\]}<…]+/gi,
    /(\bauthorization(?:\\{0,7}["'])?[:=] ?(?:\\{0,7}["'])?)(?!unauth)(?:(?=[a-z_!@#$%^&*-]{0,100}\d)[\w.~+/=!@#$%^&*-]{12,}|[\w-]{14,}(?=[\r\n"'\\]|$))/gi,
  ],
  [
    /earer|asic|EARER/,
    /(\b(?:bearer|basic)(?: +|%20))(?=[\w.~+/-]{20}|[a-z.~/-]{0,20}(?:[\d+_]|\w=+(?!\w)))[\w.~+/=-]{8,}/gi,
  ],
  [/ookie/, /(\bcookie\\{0,7}["']?: ?\[?\\{0,7}["']?)[\w.-]{1,100}=[^\n"'\\\]]*/gi],
  [/IDENTIFIED|identified by/, /(\bidentified (?:with \w{1,40} )?by \\?["'])[^"'\\\n]+/gi],
  [/[?&](?:code|key)=/, /([?&](?:code=(?=[^\s&]{20})|key=))[\w%+/=.~-]{12,}/g],
  [/[Aa]uth=?\(/, /((?:\bauth=|BasicAuth)\(\\?["'][^"'\n]{0,100}["'], ?\\?["'])[^"'\\\n]+/g],
  [/:5432:/, /(:5432:[\w*-]{1,64}:[\w*@.-]{1,64}:)\S+/g],
  [
    /SecureString|rabbitmqctl|smbclient/,
    argumentAfter(String.raw`\bConvertTo-SecureString (?:-String )?`),
    argumentAfter(String.raw`\brabbitmqctl (?:add_user|change_password) \S{1,64} `),
    argumentAfter(String.raw`\bsmbclient${ARGUMENTS} -U ?[^\s%]{1,64}%`),
  ],
  [/add-mask/, /(::add-mask::)\S+/g],
  [
    /[ "']-[pPawuU]| --(?:user|from-literal|body|value)/,
    argumentAfter(
      String.raw`\b(?:login|sshpass|mongo(?:sh|dump|restore)?)\b${ARGUMENTS}[ "']-p${NEXT}?`,
    ),
    argumentAfter(String.raw`\bsecret set ${ARGUMENTS}--(?:body|value)[ =]`),
    argumentAfter(String.raw`\b(?:mysql(?:dump|admin)?|mariadb) ${ARGUMENTS}(?<= )-p`),
    argumentAfter(
      String.raw`\b(?:redis-cli${ARGUMENTS} -a|(?:sqlcmd|ipmitool|unzip)${ARGUMENTS} -P|ldap[a-z]{3,6}${ARGUMENTS} -w) `,
    ),
    /((?:\bcurl\b[^\n|;&]{0,200}? -[uU] ?| --(?:proxy-)?user[ =])["']?[^\s:]{0,100}:)(?!\d+\s|\$|[\w-]+:)[^\s"'\\]+/g,
    argumentAfter(String.raw`--from-literal[ =](?<=\bsecret [^\n]{0,400})["']?[\w.-]{1,100}=`),
  ],
  [
    /-stdin|chpasswd|htpasswd|vault /,
    argumentAfter(String.raw`--password-stdin[^\n|;&<]{0,200}<<< ?`),
    /(\b(?:echo|printf) (?:-n |'?%s'? )?["']?)[^\s"'$][^\n"'|]{0,200}?(?=["']? ?\|[^\n|]{0,200}(?:-stdin|chpasswd))/g,
    argumentAfter(String.raw`\bhtpasswd (?:-\w{1,5} ){1,4}(?:[./]\S{1,200} )?\w{1,64} `),
    argumentAfter(String.raw`\bvault (?:login|operator unseal) (?=\S{0,100}\d)`),
  ],
];
const ANY_CLUE = new RegExp(PLACES.map(([clue]) => clue.source).join('|'));

/** Finds the passwords in URLs, connection strings, headers and well-known commands. */
export function findLogins(text: string): Span[] {
  if (!ANY_CLUE.test(text)) return [];
  return PLACES.flatMap(([clue, ...patterns]) =>
    clue.test(text) ? patterns.flatMap((pattern) => spansAfterLead(text, pattern)) : [],
  );
}
