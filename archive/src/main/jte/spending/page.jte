@import dev.postern.archive.console.view.Chart
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.Page
@import dev.postern.archive.console.view.SpendingView
@param Page page
@param SpendingView view
@template.layout(page = page, content = @`
  <div class="heading">
    <h1>Spending and results</h1>
    <div class="actions">
      <nav class="tabs" aria-label="Grouping">
        @for(String by : SpendingView.GROUPINGS)
          <a href="${view.address().with("by", by).href()}" aria-current="${by.equals(view.by()) ? "true" : null}">${SpendingView.titleOf(by)}</a>
        @endfor
      </nav>
      <nav class="tabs" aria-label="Period">
        @for(int days : SpendingView.PERIODS)
          <a href="${view.address().with("days", days).href()}" aria-current="${days == view.days() ? "true" : null}">${days > 90 ? days / 7 + " weeks" : days + " days"}</a>
        @endfor
      </nav>
    </div>
  </div>
  <dl class="figures">
    <div class="card"><dt>Cost of ${Format.count(view.total().runs(), "run")}</dt><dd>${Format.dollars(view.total().costUsd())}</dd></div>
    <div class="card"><dt>Pull requests merged</dt><dd>${Format.number(view.total().merged())} of ${Format.number(view.total().pullRequests())}</dd></div>
    <div class="card"><dt>Merge rate</dt><dd>${Format.percent(view.total().mergeRate())}</dd></div>
    <div class="card"><dt>Cost per merged pull request</dt><dd>${Format.dollars(view.total().costPerMerged())}</dd></div>
  </dl>
  @if(!view.budgets().isEmpty())
    <section>
      <h2>Budgets</h2>
      <div class="card">
        @for(SpendingView.Budget budget : view.budgets())
          @template.spending.budget(budget)
        @endfor
      </div>
    </section>
  @endif
  @if(view.groups().isEmpty())
    <section class="card empty"><h2>There were no runs in this period</h2></section>
  @else
    <section>
      <h2>By ${SpendingView.titleOf(view.by()).toLowerCase(java.util.Locale.ROOT)}</h2>
      <div class="charts">
        @for(Chart chart : view.charts())
          @template.spending.chart(chart)
        @endfor
      </div>
      <table class="card rows">
        <thead>
          <tr><th>${SpendingView.titleOf(view.by())}</th><th class="number">Runs</th><th class="number">Cost</th><th class="number">Pull requests</th><th class="number">Merged</th><th class="number">Merge rate</th><th class="number">Cost per merged</th></tr>
        </thead>
        <tbody>
          @for(int index = 0; index < Math.min(view.groups().size(), SpendingView.MAX_ROWS); index++)
            !{var group = view.groups().get(index);}
            <tr>
              <td class="main"><a class="title key colour-${Math.min(index, Chart.COLOURS)}" href="${view.runsOf(group)}">${SpendingView.nameOf(group.name())}</a></td>
              <td class="number" data-label="Runs">${Format.number(group.runs())}</td>
              <td class="number" data-label="Cost">${Format.dollars(group.costUsd())}</td>
              <td class="number" data-label="Pull requests">${Format.number(group.pullRequests())}</td>
              <td class="number" data-label="Merged">${Format.number(group.merged())}</td>
              <td class="number" data-label="Merge rate">${Format.percent(group.mergeRate())}</td>
              <td class="number" data-label="Per merged">${Format.dollars(group.costPerMerged())}</td>
            </tr>
          @endfor
        </tbody>
      </table>
      <p class="muted">
        @if(view.groups().size() > SpendingView.MAX_ROWS)
          These are the ${SpendingView.MAX_ROWS} most expensive of ${Format.number(view.groups().size())}.
        @endif
        The merge rate counts only the pull requests that were merged or closed. Days are in UTC.
      </p>
    </section>
  @endif
`)
