import {
  ReduceDataOptionsBuilder,
  VizLegendOptionsBuilder,
  VizTooltipOptionsBuilder,
} from '@grafana/grafana-foundation-sdk/common';
import {
  AnnotationQueryBuilder,
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  RowBuilder,
  ThresholdsConfigBuilder,
  VariableRefresh,
} from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as StatBuilder } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as TimeSeriesBuilder } from '@grafana/grafana-foundation-sdk/timeseries';

// A variable, so that the same file works with the chart's data source and in someone else's Grafana.
const datasource = { type: 'prometheus', uid: '$datasource' };
const RELEASE = 'namespace=~"$namespace", release=~"$release"';
const TAG = 'kindred';
// Exposed even before a release's first run.
const IDLE_METRIC = 'kindred_queue_bytes';

/** A metric of the chosen release's pods. */
export const ofPods = (metric) => `${metric}{${RELEASE}}`;

/** A metric of the chosen runs. */
export const ofRuns = (metric, ...more) => `${metric}{${[RELEASE, 'run=~"$run"', ...more].join(', ')}}`;

export const runGauge = (metric) => `max by (run) (${ofRuns(metric)})`;

export const perSecond = (series, labels) => `sum by (${labels}) (rate(${series}[$__rate_interval]))`;

const targets = (queries) =>
  Object.entries(queries).map(([legend, expression], index) =>
    new DataqueryBuilder()
      .refId(String.fromCharCode(65 + index))
      .datasource(datasource)
      .expr(expression)
      .legendFormat(legend),
  );

/** `queries` maps each legend to its PromQL. */
export function graph({ title, description, unit = 'short', span = 8, queries }) {
  return new TimeSeriesBuilder()
    .title(title)
    .description(description)
    .datasource(datasource)
    .unit(unit)
    .span(span)
    .height(8)
    .showPoints('never')
    .legend(new VizLegendOptionsBuilder().showLegend(true).displayMode('list').placement('bottom'))
    .tooltip(new VizTooltipOptionsBuilder().mode('multi').sort('desc'))
    .targets(targets(queries).map((target) => target.range()));
}

/** The latest value of each series, side by side. */
export function latest({ title, description, unit = 'none', span = 4, queries }) {
  return new StatBuilder()
    .title(title)
    .description(description)
    .datasource(datasource)
    .unit(unit)
    .span(span)
    .height(5)
    .colorMode('none')
    .graphMode('none')
    .textMode('value_and_name')
    .orientation('horizontal')
    .reduceOptions(new ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .targets(targets(queries).map((target) => target.instant()));
}

export const overloaded = () =>
  latest({
    title: 'Testbed overloaded',
    description: 'In any round so far. If so, timeouts and latency reflect the machines as well as the protocol.',
    queries: { '{{run}}': runGauge('kindred_overloaded') },
  })
    .colorMode('value')
    .mappings([{ type: 'value', options: { 0: { text: 'no' }, 1: { text: 'yes' } } }])
    .thresholds(
      new ThresholdsConfigBuilder().mode('absolute').steps([
        { value: null, color: 'green' },
        { value: 1, color: 'red' },
      ]),
    );

const labelVariable = (label, series) =>
  new QueryVariableBuilder(label)
    .datasource(datasource)
    .query(`label_values(${series}, ${label})`)
    .refresh(VariableRefresh.OnTimeRangeChanged);

const mark = (name, title, color, expression) =>
  new AnnotationQueryBuilder()
    .name(name)
    .datasource(datasource)
    .enable(true)
    .iconColor(color)
    .expr(`${expression} > 0`)
    .step('2s')
    .titleFormat(title)
    .textFormat('{{run}}');

export const runRate = (metric) => perSecond(ofRuns(metric), 'run');

const marks = () => [
  mark('Pod kills', 'Pod killed', 'red', runRate('kindred_pod_kills_total')),
  mark('Pod returns', "A pod's peers are back", 'green', runRate('kindred_pod_returns_total')),
  // Every peer starts from nothing then, which is a deeper dip than any kill.
  mark('Run starts', 'Run began', 'blue', `(time() - ${runGauge('kindred_run_start_time_seconds')} < bool 10)`),
];

/** The SDK tucks links and annotation toggles into a menu, where nobody finds them. */
function inPlainSight(built) {
  for (const control of [...built.links, ...built.annotations.list]) delete control.placement;
  return built;
}

/** `rows` maps each row's title to its panels. */
export function dashboard({ uid, title, rows }) {
  const builder = new DashboardBuilder(title)
    .uid(uid)
    .tags([TAG])
    .refresh('5s')
    .time({ from: 'now-10m', to: 'now' })
    .tooltip(DashboardCursorSync.Crosshair)
    .link(new DashboardLinkBuilder('Kindred').type('dashboards').tags([TAG]).includeVars(true).keepTime(true))
    .withVariable(new DatasourceVariableBuilder('datasource').type('prometheus'))
    // One namespace and release at a time, so that releases sharing a Prometheus never add up.
    .withVariable(labelVariable('namespace', IDLE_METRIC))
    .withVariable(labelVariable('release', `${IDLE_METRIC}{namespace=~"$namespace"}`))
    .withVariable(
      labelVariable('run', ofPods('kindred_run_info'))
        .multi(true)
        .includeAll(true)
        .allValue('.*')
        .current({ text: 'All', value: '$__all' }),
    );
  for (const annotation of marks()) builder.annotation(annotation);
  let id = 0;
  for (const [rowTitle, panels] of Object.entries(rows)) {
    builder.withRow(new RowBuilder(rowTitle).id(++id));
    for (const panel of panels) builder.withPanel(panel.id(++id));
  }
  return inPlainSight(builder.build());
}
