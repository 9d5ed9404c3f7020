const MASK = '*****';
const SECRET_NAME = /secret|passw|pwd$|_pass$|passphrase|token|credential|(?:^|_)key$/i;
/** Masking a shorter value would garble the message, and show which value it is. */
const MIN_SECRET_LENGTH = 4;
const SETTING =
  /(\b[\w-]*(?:password|passwd|pwd|pass|passphrase|secret|token|_key|apikey)["']?\s*[:=]\s*)[^\n]+/gi;

/** dbt's or a driver's error text, less what could be a credential. */
export function withoutSecrets(text: string, env: NodeJS.ProcessEnv): string {
  const known = Object.entries(env)
    .flatMap(([name, value = '']) =>
      name !== 'PWD' && name !== 'OLDPWD' && SECRET_NAME.test(name) ? [value] : [],
    )
    .filter((value) => value.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
  return (
    known
      .reduce((rest, value) => rest.replaceAll(value, MASK), text)
      .replace(/-----BEGIN [A-Z ]+-----[^]*?(?:-----END [A-Z ]+-----|$)/g, MASK)
      .replace(/(:\/\/[^\s:/@]*:)\S+@/g, `$1${MASK}@`)
      .replace(/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${MASK}`)
      // dbt quotes the lines around a syntax error in profiles.yml, and a value of the wrong type.
      .replace(/^\s*\d+\s*\|.*$/gm, '')
      .replace(/(invalid: ).*( is not (?:of type|valid under))/g, `$1${MASK}$2`)
      .replace(SETTING, `$1${MASK}`)
  );
}
