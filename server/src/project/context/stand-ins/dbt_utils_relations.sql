{# Stand-ins for the dbt_utils macros that read column lists. Where a list is open they write a star, which means the same and needs no hole. #}

{% macro default__get_filtered_columns_in_relation(from, except=[]) %}
  {% set columns = adapter.get_columns_in_relation(from) %}
  {% set unwanted = except | map('lower') | list %}
  {% set names = [] %}
  {% for column in _grainline.known_items(columns) if column.name | lower not in unwanted %}
    {% do names.append(column.name) %}
  {% endfor %}
  {% do return(names + _grainline.unknown_items(columns)) %}
{% endmacro %}

{% macro default__star(from, relation_alias=false, except=[], prefix='', suffix='', quote_identifiers=true, unquote_aliases=false, rename={}) -%}
  {% set names = dbt_utils.get_filtered_columns_in_relation(from, except) -%}
  {% set qualifier = relation_alias ~ '.' if relation_alias else '' -%}
  {% if not execute -%}
    *
  {%- elif not _grainline.is_known(names) and not (prefix or suffix or rename) -%}
    {{ qualifier }}{{ dbt_utils._star_without(except) }}
  {%- else -%}
    {% set renamed = {} -%}
    {% for old, new in rename.items() %}{% do renamed.update({old | lower: new}) %}{% endfor -%}
    {% for name in names -%}
      {% set alias = prefix ~ name ~ suffix -%}
      {{ qualifier }}{{ adapter.quote(name) if quote_identifiers else name }}
      {%- if name | lower in renamed %} as {{ renamed[name | lower] }}
      {%- elif prefix or suffix or (unquote_aliases and quote_identifiers) %} as {{ adapter.quote(alias) if quote_identifiers and not unquote_aliases else alias }}
      {%- endif %}{{ ',\n  ' if not loop.last }}
    {%- else -%}
      *
    {%- endfor %}
  {%- endif %}
{%- endmacro %}

{# The names are quoted because they may be keywords. #}
{% macro _star_without(names) -%}
  *{% if names %} {{ 'except' if target.type in ('bigquery', 'databricks', 'spark') else 'exclude' }} (
    {%- for name in names %}{{ adapter.quote(name | upper if target.type == 'snowflake' else name | lower) }}{{ ', ' if not loop.last }}{% endfor -%}
  ){% endif %}
{%- endmacro %}

{% macro default__union_relations(relations, column_override=none, include=[], exclude=[], source_column_name='_dbt_source_relation', where=none) -%}
  {% if not execute %}{% do return('') %}{% endif -%}
  {% if not _grainline.is_known(relations) %}
    {# On a line of its own, as the real output is: the call may follow a comment. #}
    {{ _grainline.first_unknown(relations) }}
  {% else %}{{ dbt_utils._union(relations, column_override, include, exclude, source_column_name, where) }}{% endif %}
{%- endmacro %}

{% macro _union(relations, column_override, include, exclude, source_column_name, where) -%}
  {% set wanted = (include or []) | map('lower') | list -%}
  {% set types = {} -%}
  {% for name, type in (column_override or {}).items() %}{% do types.update({name | lower: type}) %}{% endfor -%}
  {% set spellings = {} -%}
  {% set arms = [] -%}
  {% for relation in relations -%}
    {% set names = dbt_utils.get_filtered_columns_in_relation(relation, exclude or []) -%}
    {% set listed = _grainline.known_items(names) -%}
    {% set is_open = not _grainline.is_known(names) -%}
    {% for name in listed if not wanted or name | lower in wanted %}{% do spellings.setdefault(name | lower, name) %}{% endfor -%}
    {% for name in wanted if is_open %}{% do spellings.setdefault(name, name | upper if target.type == 'snowflake' else name) %}{% endfor -%}
    {% do arms.append({'relation': relation, 'has': set(listed | map('lower')), 'is_open': is_open}) -%}
  {% endfor -%}
  {% set by_name = not wanted and arms | selectattr('is_open') | list -%}
  {% for arm in arms -%}
    {% set items = [] -%}
    {% if source_column_name is not none -%}
      {% do items.append('cast(' ~ dbt.string_literal(arm.relation) ~ ' as ' ~ dbt.type_string() ~ ') as ' ~ source_column_name) -%}
    {% endif -%}
    {% if by_name and arm.is_open -%}
      {% do items.append(dbt_utils._star_without(exclude)) -%}
    {% else -%}
      {% for key, name in spellings.items() if key in arm.has or not by_name -%}
        {% set value = adapter.quote(name) if arm.is_open or key in arm.has else 'null' -%}
        {% do items.append(('cast(' ~ value ~ ' as ' ~ types[key] ~ ')' if key in types else value) ~ ' as ' ~ adapter.quote(name)) -%}
      {% endfor -%}
    {% endif %}
    (
      select {{ items | join(',\n        ') }}
      from {{ arm.relation }}
      {% if where %}where {{ where }}{% endif %}
    )
    {% if not loop.last %}union all{{ ' by name' if by_name }}{% endif %}
  {%- endfor %}
{%- endmacro %}

{% macro default__unpivot(relation=none, cast_to='varchar', exclude=none, remove=none, field_name='field_name', value_name='value', quote_identifiers=false) -%}
  {% set kept = (exclude or []) | list -%}
  {% set names = dbt_utils.get_filtered_columns_in_relation(relation, kept + (remove or []) | list) -%}
  {% set mark = adapter.quote('')[0] if quote_identifiers else '' -%}
  {% set leading %}{% for name in kept %}{{ mark ~ name ~ mark }}, {% endfor %}{% endset -%}
  {% if _grainline.is_known(names) -%}
    {% for name in names %}
      select {{ leading }}
        cast('{{ name }}' as {{ dbt.type_string() }}) as {{ mark ~ field_name ~ mark }},
        cast({{ mark ~ name ~ mark }} as {{ cast_to }}) as {{ mark ~ value_name ~ mark }}
      from {{ relation }}
      {{ 'union all' if not loop.last }}
    {%- endfor %}
  {%- else -%}
    select {{ leading }}{{ mark ~ field_name ~ mark }}, {{ mark ~ value_name ~ mark }}
    from {{ _grainline.first_unknown(names) }}
  {%- endif %}
{%- endmacro %}

{% macro default__nullcheck(cols) -%}
  {% for column in cols -%}
    {{ "nullif(" ~ column.name ~ ", '')" if column.is_string() else column.name }} as {{ column.name }}{{ ', ' if not loop.last }}
  {%- endfor %}
{%- endmacro %}

{% macro default__nullcheck_table(relation) %}
  select {{ dbt_utils.nullcheck(adapter.get_columns_in_relation(relation)) }} from {{ relation }}
{% endmacro %}
