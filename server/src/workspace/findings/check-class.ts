/** One class of contract check, and whether it could be made. */
export interface CheckClass {
  readonly name: string;
  readonly status: 'checked' | 'not_applicable' | 'not_run';
  readonly reason: string;
}
