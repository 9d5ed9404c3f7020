import { isRestedOn } from '../../judge/batches';
import type { Setup } from '../../judge/setup';
import { dollars } from '../../judge/tally';
import type { Trial } from '../../judge/trial';
import type { Analysis } from '../../workspace/analysis';
import { FAMILIES } from '../../workspace/judged/families';
import { gatesOf } from '../../workspace/judged/gate';

type JudgeConfig = ReturnType<typeof judgeConfigOf>;

/** `from` says which line of `grainline.yml` sets a value. The key itself is never in the result. */
export function judgeConfigOf(
  analysis: Analysis,
  { provider, model, capUsd, limits }: Setup,
  from: (section: string, key: string) => string,
) {
  const { name, baseUrl, key, obstacle, notes } = provider;
  return {
    provider: { value: name, url: baseUrl, from: provider.from ?? (key ? 'the key' : 'default') },
    model: { value: model, from: from('judge', 'model') },
    maxSpendUsd: { value: capUsd, from: from('judge', 'max_spend_usd') },
    key: { from: key?.from ?? null },
    obstacle: obstacle ?? null,
    notes,
    limits,
    families: gatesOf(analysis).map(({ family, ...gate }) => ({ name: family, ...gate })),
  };
}

export function judgeRows(config: JudgeConfig): string[][] {
  const { provider, model, maxSpendUsd, key, obstacle, notes, limits } = config;
  const price = `$${limits.usdPerMillionTokens} a million tokens`;
  return [
    ['provider', provider.value, `${provider.from}; at ${provider.url}`],
    ['model', model.value, model.from],
    ['cap', `${dollars(maxSpendUsd.value)} a run`, `${maxSpendUsd.from}; at ${price}`],
    ['key', key.from === null ? 'none' : 'set', key.from ?? ''],
    ...(obstacle === null ? [] : [['ready', 'no', obstacle]]),
    ...notes.map((note) => ['note', '', note]),
  ];
}

export function gateRows({ families }: JudgeConfig): string[][] {
  const gatedFirst = families.toSorted((a, b) => Number(!a.rules[0]) - Number(!b.rules[0]));
  return gatedFirst.map(({ name, rules, verdicts, needed, earned }) => {
    if (rules.length === 0) {
      const leads = FAMILIES.filter((it) => it.after?.includes(name) && isRestedOn(it));
      const use = leads.map((it) => it.name).join(', ');
      return [
        name,
        'no gate',
        use ? `no finding of its own; feeds ${use}` : 'no finding rests on it',
      ];
    }
    const distance = earned ? 'may fail a check' : `${needed - verdicts} to go`;
    return [name, `${verdicts} of ${needed}, ${distance}`, rules.join(', ')];
  });
}

export function trialText({ answeredBy, milliseconds, spentUsd }: Trial): string {
  return `${answeredBy} answered one question in ${milliseconds} ms, for ${dollars(spentUsd)}.`;
}
