import * as z from 'zod';
import { fitted } from '../answer';
import { defineTool, PROJECT } from '../tool';

export const rebase = defineTool({
  name: 'rebase',
  title: 'Move the baseline',
  description:
    'Sets the baseline that changed_contracts compares with: the files as they are now, or a git ref. It is not `git rebase`, and touches neither files nor git. Call it with no ref once the user has accepted the changes so far; give a ref to review a whole branch, or edits made before the server started.',
  input: z.object({
    ref: z
      .string()
      .min(1)
      .optional()
      .describe('A git ref such as HEAD or main; "main..." is where this branch left main'),
    project: PROJECT,
  }),
  movesBaseline: true,
  *answer(session, { ref, project }) {
    const projects = session.projects(project);
    yield;
    session.rebase(projects, ref);
    const labels = [...new Set(projects.map(({ baseline }) => baseline.label))];
    const names = fitted(projects.map((each) => session.nameOf(each)));
    return [
      `The baseline of ${names} is now ${ref === undefined ? 'the present state' : fitted(labels)}.`,
    ];
  },
});
