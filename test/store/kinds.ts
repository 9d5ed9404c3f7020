import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { StoredJudgments } from '../../server/src/workspace/judged/stored';
import { Verdicts } from '../../server/src/workspace/findings/verdicts';

/** Each kind of record, as one run of the editor or the command line writes and reads it. */
export const KINDS = {
  verdicts(root: string) {
    const store = new Verdicts(root, createDiskHost());
    return {
      write: (subject: string) =>
        store.record({ subject, verdict: 'agree', by: 'human', evidence: 'e' }),
      subjects: () => store.all().map(({ subject }) => subject),
      faults: () => store.faults(),
    };
  },
  judgments(root: string) {
    const store = new StoredJudgments(root, createDiskHost());
    const answer = { asked: 'm', answeredBy: 'm', probabilities: { true: 1 } };
    return {
      write: (subject: string) =>
        store.record([{ family: 'f', version: 1, subject, state: subject, ...answer }]),
      subjects: () => [...store.all().bySubject.keys()],
      faults: () => store.faults(),
    };
  },
};
