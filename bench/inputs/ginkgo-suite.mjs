// A made-up suite in the shape of Kubernetes' own: most specs lie in helpers that run once for each driver.
const NOUNS = 'pod volume claim service lease job quota probe node route secret policy'.split(' ');
const VERBS = 'mount resize expose evict restore schedule reject drain watch patch'.split(' ');
const SPECS_IN_FILE = 8;
const DRIVERS = 30;

const titleFor = (n) =>
  `should ${VERBS[n % 10]} a ${NOUNS[n % 12]} after case ${n} and still keep its ${NOUNS[(n >> 2) % 12]}`;
const step = (n) => `\t\tginkgo.By(fmt.Sprintf("step ${n} of %s", name))
\t\tpod${n}, err := f.ClientSet.CoreV1().Pods(f.Namespace.Name).Get(context.TODO(), name, metav1.GetOptions{})
\t\tframework.ExpectNoError(err, "failed to get pod %s", pod${n}.Name)\n`;
const body = Array.from({ length: 14 }, (_, n) => step(n)).join('');
const WAIT = '\t\tgomega.Eventually(isReady, 2*time.Minute).Should(gomega.BeTrue())\n';
const specs = (titles) =>
  titles.map((title) => `\tginkgo.It("${title}", func() {\n${body}${WAIT}\t})\n`);

/** `{ files, names }`: Go sources by path, and the `count` names that a report would give. */
export function ginkgoSuite(count) {
  const files = {};
  const names = [];
  const helpers = [];
  for (let file = 0; names.length < count; file++) {
    const titles = Array.from({ length: SPECS_IN_FILE }, (_, n) =>
      titleFor(file * SPECS_IN_FILE + n),
    );
    const subject = `${NOUNS[file % 12]} feature ${file}`;
    const path = `test/e2e/area${file % 8}/suite${file}.go`;
    if (file % 10 > 0) {
      files[path] =
        `package e2e\nvar _ = SIGDescribe("${subject}", func() {\n${specs(titles).join('')}})\n`;
      names.push(...titles.map((title) => `[sig-area] ${subject} ${title} [Slow]`));
      continue;
    }
    helpers.push(`\tdefine${file}(driver)\n`);
    files[path] = `package e2e\nfunc define${file}(driver Driver) {\n${specs(titles).join('')}}\n`;
    for (let driver = 0; driver < DRIVERS; driver++) {
      names.push(
        ...titles.map((title) => `[sig-storage] Volumes [Driver: d${driver}] ${subject} ${title}`),
      );
    }
  }
  files['test/e2e/drivers.go'] =
    `package e2e\nvar _ = SIGDescribe("Volumes", func() {\n${helpers.join('')}})\n`;
  for (let file = 0; file < count; file++) {
    files[`pkg/part${file % 300}/code${file}.go`] =
      `package part\nfunc run${file}() {\n${body}${body}}\n`;
  }
  return { files, names: names.slice(0, count) };
}
