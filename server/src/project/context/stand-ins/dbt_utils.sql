{# Stand-ins for dbt_utils: SQL that means the same, for analysis. Each `default__name` also defines `name`. #}

{% macro default__generate_surrogate_key(field_list) -%}
  {% set blank = var('surrogate_key_treat_nulls_as_empty_strings', false) -%}
  {{ dbt_utils._hash_fields(field_list, '' if blank else '_dbt_utils_surrogate_key_null_') }}
{%- endmacro %}

{# Before version 1 the fields could also be separate arguments. #}
{% macro surrogate_key(field_list) -%}
  {{ dbt_utils._hash_fields([field_list] + varargs | list if field_list is string else field_list, '') }}
{%- endmacro %}

{% macro _hash_fields(fields, for_null) -%}
  {% set parts = [] -%}
  {% for field in fields -%}
    {% do parts.extend(["'-'", 'coalesce(cast(' ~ field ~ ' as ' ~ dbt.type_string() ~ "), '" ~ for_null ~ "')"]) -%}
  {% endfor -%}
  {{ dbt.hash(dbt.concat(parts[1:])) if _grainline.is_known(fields) else dbt.hash(fields | join(' || ')) }}
{%- endmacro %}

{% macro default__group_by(n) %}group by {{ range(1, n + 1) | join(', ') }}{% endmacro %}

{% macro default__safe_divide(numerator, denominator) %} ({{ numerator }}) / nullif(({{ denominator }}), 0) {% endmacro %}

{% macro safe_add(field_list) -%}
  {{ dbt_utils._null_as_zero([field_list] + varargs | list if field_list is string else field_list, '+') }}
{%- endmacro %}

{% macro default__safe_subtract(field_list) %}{{ dbt_utils._null_as_zero(field_list, '-') }}{% endmacro %}

{% macro _null_as_zero(fields, operator) -%}
  {% for field in fields %}{{ ' ' ~ operator ~ ' ' if not loop.first }}coalesce({{ field }}, 0){% endfor %}
{%- endmacro %}

{% macro slugify(string) %}
  {% set words = modules.re.sub('[ -]+', '_', (string or '') | lower) %}
  {% set slug = modules.re.sub('[^a-z0-9_]', '', words) %}
  {% do return('_' ~ slug if slug[:1].isdigit() else slug) %}
{% endmacro %}

{% macro default__pivot(column, values, alias=true, agg='sum', cmp='=', prefix='', suffix='', then_value=1, else_value=0, quote_identifiers=true, distinct=false) %}
  {% for value in values %}
    {{ agg }}({{ 'distinct ' if distinct }}case when {{ column }} {{ cmp }} '{{ dbt.escape_single_quotes(value) }}' then {{ then_value }} else {{ else_value }} end)
    {%- if alias %} as {{ adapter.quote(prefix ~ value ~ suffix) if quote_identifiers else dbt_utils.slugify(prefix ~ value ~ suffix) }}{% endif %}
    {{- ',' if not loop.last }}
  {% endfor %}
{% endmacro %}

{# `group_by` and `relation_alias` are the parameters of version 0.8. The aliases are those that the real query offers to `order_by`. #}
{% macro deduplicate(relation, partition_by=none, order_by=none, relation_alias=none, group_by=none) -%}
  {% set keys = partition_by or group_by -%}
  {% set alias = {'bigquery': 'original', 'redshift': 'tt'}.get(target.type) -%}
  select * from {{ relation_alias or relation }}{{ ' as ' ~ alias if alias }}
  qualify row_number() over (partition by {{ keys }}{{ ' order by ' ~ order_by if order_by }}
  ) = 1
{%- endmacro %}

{% macro default__date_spine(datepart, start_date, end_date) %}{{ dbt.default__date_spine(datepart, start_date, end_date) }}{% endmacro %}
{% macro default__generate_series(upper_bound) %}{{ dbt.default__generate_series(upper_bound) }}{% endmacro %}
{% macro default__get_powers_of_two(upper_bound) %}{{ return(dbt.get_powers_of_two(upper_bound)) }}{% endmacro %}
{% macro default__current_timestamp_in_utc() %}{{ dbt.current_timestamp_in_utc_backcompat() }}{% endmacro %}
{% macro default__width_bucket(expr, min_value, max_value, num_buckets) %}width_bucket({{ expr }}, {{ min_value }}, {{ max_value }}, {{ num_buckets }}){% endmacro %}

{% macro default__haversine_distance(lat1, lon1, lat2, lon2, unit='mi') -%}
  2 * 3961 * asin(sqrt(
    power(sin(radians(({{ lat2 }} - {{ lat1 }}) / 2)), 2)
    + cos(radians({{ lat1 }})) * cos(radians({{ lat2 }})) * power(sin(radians(({{ lon2 }} - {{ lon1 }}) / 2)), 2)
  )) * {{ 1.60934 if unit == 'km' else 1 }}
{%- endmacro %}

{% macro default__get_url_parameter(field, url_parameter) -%}
  nullif({{ dbt.split_part(dbt.split_part(field, "'" ~ url_parameter ~ "='", 2), "'&'", 1) }}, '')
{%- endmacro %}

{% macro default__get_url_host(field) -%}
  {% set address = dbt_utils._without(field, ['android-app://', 'http://', 'https://']) -%}
  {{ dbt.safe_cast(dbt.split_part(dbt.split_part(address, "'/'", 1), "'?'", 1), dbt.type_string()) }}
{%- endmacro %}

{% macro default__get_url_path(field) -%}
  {% set address = dbt_utils._without(field, ['http://', 'https://']) -%}
  {% set host_length = 'coalesce(nullif(' ~ dbt.position("'/'", address) ~ ', 0), ' ~ dbt.position("'?'", address) ~ ' - 1)' -%}
  {% set tail = dbt.right(address, dbt.length(address) ~ ' - ' ~ host_length) -%}
  {{ dbt.safe_cast(dbt.split_part(tail, "'?'", 1), dbt.type_string()) }}
{%- endmacro %}

{% macro _without(field, texts) -%}
  {{ dbt_utils._without(dbt.replace(field, "'" ~ texts[0] ~ "'", "''"), texts[1:]) if texts else field }}
{%- endmacro %}

{% macro pretty_time(format='%H:%M:%S') %}{{ return(modules.datetime.datetime.now().strftime(format)) }}{% endmacro %}
{% macro pretty_log_format(message) %}{{ return(dbt_utils.pretty_time() ~ ' + ' ~ message) }}{% endmacro %}
{% macro log_info(message) %}{% endmacro %}
{% macro _is_relation(obj, macro) %}{% endmacro %}
{% macro _is_ephemeral(obj, macro) %}{% endmacro %}

{# Only a warehouse can answer these. The first pass gets what the real macros give it. #}

{% macro _queried(name, while_parsing, arguments) %}
  {% do return(_grainline.unknown('dbt_utils.' ~ name ~ ' needs a warehouse') if execute else while_parsing) %}
{% endmacro %}

{% macro get_column_values() %}{{ return(dbt_utils._queried('get_column_values', kwargs.get('default') or [], varargs)) }}{% endmacro %}
{% macro get_single_value() %}{{ return(dbt_utils._queried('get_single_value', kwargs.get('default'), varargs)) }}{% endmacro %}
{% macro get_query_results_as_dict(query) %}{{ return(dbt_utils._queried('get_query_results_as_dict', {}, query)) }}{% endmacro %}
{% macro get_relations_by_pattern() %}{{ return(dbt_utils._queried('get_relations_by_pattern', [], [varargs, kwargs])) }}{% endmacro %}
{% macro get_relations_by_prefix() %}{{ return(dbt_utils._queried('get_relations_by_prefix', [], [varargs, kwargs])) }}{% endmacro %}
{% macro get_intervals_between() %}{{ return(dbt_utils._queried('get_intervals_between', 1, [varargs, kwargs])) }}{% endmacro %}
