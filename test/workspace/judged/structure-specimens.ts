/** A model that should get one answer of a family. The expected answers are model-labelled. */
export interface Specimen {
  readonly model: string;
  readonly description: string;
  readonly sql: string;
  /** The answer that each question should get, by what it is about. */
  readonly answers: Readonly<Record<string, string>>;
}

/** Tables with no tests, so that nothing exact is known of them. */
export const RAW_TABLES = {
  'seeds/tickets.csv': 'ticket_id,agent_id,state,priority,opened_at,closed_at,_loaded_at,notes\n',
  'seeds/ticket_replies.csv': 'ticket_id,reply_no,author_id,minutes_spent\n',
  'seeds/agents.csv': 'agent_id,full_name,region,office_location,is_test,x7,raw_age,kind,vat_no\n',
};

const from = (table: string) => `from {{ ref('${table}') }}`;
const replies = `${from('tickets')} t join {{ ref('ticket_replies') }} r on r.ticket_id = t.ticket_id`;
const filtered = (description: string, condition: string, answer: string): Specimen => ({
  model: 'support_tickets',
  description,
  sql: `select ticket_id ${from('tickets')} where ${condition}`,
  answers: { [`tickets.${condition}`]: answer },
});

export const SPECIMENS: Readonly<Record<string, readonly Specimen[]>> = {
  key_membership: [
    {
      model: 'stg_ticket_replies',
      description: 'The replies to each ticket, numbered within it.',
      sql: `select ticket_id, reply_no, author_id, minutes_spent ${from('ticket_replies')}`,
      answers: { ticket_id: 'true', reply_no: 'true', author_id: 'false' },
    },
  ],
  column_role: [
    {
      model: 'support_tickets',
      description: 'One row for each support ticket.',
      sql: `select ticket_id, agent_id, state, opened_at, _loaded_at, notes,
        date_diff('hour', opened_at, closed_at) as hours_open ${from('tickets')}`,
      answers: {
        ticket_id: 'identifier',
        agent_id: 'foreign_key',
        state: 'status',
        opened_at: 'event_time',
        _loaded_at: 'audit_time',
        notes: 'free_text',
        hours_open: 'measure',
      },
    },
    {
      model: 'support_agents',
      description: 'One row for each support agent.',
      sql: `select full_name, region, office_location as office_point_wkt, x7 ${from('agents')}`,
      answers: {
        full_name: 'attribute',
        region: 'dimension',
        office_point_wkt: 'geometry',
        x7: 'other',
      },
    },
  ],
  null_meaning: [
    {
      model: 'support_agents',
      description: 'One row for each support agent, a person or a company.',
      sql: `with closed as (
          select agent_id, count(*) as tickets_closed, min(closed_at) as first_closed_at
          ${from('tickets')} group by 1)
        select try_cast(a.raw_age as integer) as age, nullif(a.x7, 3) as x7,
          case when a.kind = 'company' then a.vat_no end as company_vat_no,
          closed.tickets_closed, closed.first_closed_at
        ${from('agents')} a left join closed on closed.agent_id = a.agent_id`,
      answers: {
        age: 'unknown_value',
        company_vat_no: 'not_applicable',
        first_closed_at: 'not_yet',
        tickets_closed: 'means_zero',
        x7: 'cannot_tell',
      },
    },
  ],
  predicate_intent: [
    filtered('Tickets that still await an answer.', "state = 'open'", 'business_rule'),
    filtered('All support tickets.', 'ticket_id not in (-1, 99999)', 'data_quality_workaround'),
    filtered('All support tickets.', "opened_at >= '2020-01-01'", 'scope_limit'),
    filtered('The latest state of each ticket.', '_loaded_at > (now() - 3)', 'performance_filter'),
    filtered('A working table.', 'priority <> 7', 'cannot_tell'),
  ],
  edge_grain: [
    {
      model: 'tickets_with_agent',
      description: 'Each ticket, with the name of its agent.',
      sql: `select t.ticket_id, a.full_name ${from('tickets')} t
        left join {{ ref('agents') }} a on a.agent_id = t.agent_id`,
      answers: { tickets: 'same_thing' },
    },
    {
      model: 'tickets_by_region',
      description: 'How many tickets each region has.',
      sql: `select a.region, count(*) as tickets ${from('tickets')} t
        join {{ ref('agents') }} a on a.agent_id = t.agent_id group by 1`,
      answers: { tickets: 'deliberately_coarser' },
    },
    {
      model: 'support_tickets',
      description: 'One row for each support ticket.',
      sql: `select t.ticket_id, r.minutes_spent ${replies}`,
      answers: { tickets: 'silently_multiplied' },
    },
    {
      model: 'replies',
      description: 'One row for each reply, with the state of its ticket.',
      sql: `select t.ticket_id, t.state, r.reply_no ${replies}`,
      answers: { tickets: 'different_entity' },
    },
    {
      model: 'tmp_3',
      description: 'A working table.',
      sql: `select t.priority, a.x7 ${from('tickets')} t join {{ ref('agents') }} a on a.x7 = t.priority`,
      answers: { tickets: 'cannot_tell' },
    },
  ],
};
