@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.RunListView
@import dev.postern.protocol.archive.RunSummary
@param RunListView view
@if(!view.page().runs().isEmpty())
  <table class="card rows runs">
    <thead>
      <tr><th>State</th><th>Task</th><th>Repository</th><th>Checks</th><th class="number">Cost</th><th>Time</th><th>Pull request</th></tr>
    </thead>
    <tbody>
      @for(RunSummary run : view.page().runs())
        <tr>
          <td>@template.badge(Badge.of(run))</td>
          <td class="main">
            <a id="run-${run.uid()}" class="title" href="${Address.of(run).href()}">${Format.taskOf(run)}</a>
            <small>
              ${view.namespace() == null ? run.namespace() + "/" : ""}${run.name()} ·
              <a id="recipe-${run.uid()}" href="${view.filteredBy("recipe", run.recipe())}">${run.recipe()}</a>
              @if(!run.reason().isEmpty() && (!run.outcome().hasEnded() || Badge.of(run).tone() == Badge.Tone.BAD))
                · ${Format.words(run.reason())}
              @endif
            </small>
          </td>
          <td class="name">@if(!run.repo().isEmpty())<a id="repo-${run.uid()}" href="${view.filteredBy("repo", run.repo())}">${run.repo()}</a>@endif</td>
          <td>@if(run.checks() > 0)<span class="mark ${run.failedChecks() > 0 ? "bad" : "ok"}">${run.failedChecks() > 0 ? run.failedChecks() + " failed" : run.checks() + " passed"}</span>@endif</td>
          <td class="number">@if(run.costUsd() > 0)${Format.dollars(run.costUsd())}@endif</td>
          <td>@template.time(run.createdAt())<small>@template.duration(run.createdAt(), run.endedAt())</small></td>
          <td>@if(run.prUrl() != null)@template.pullRequest(run)@endif</td>
        </tr>
      @endfor
    </tbody>
  </table>
  <p class="paging">
    @if(view.address().find("after").isPresent())
      <a id="newest" class="button" href="${view.address().with("after", null).href()}">Newest runs</a>
    @endif
    @if(view.page().next() != null)
      <a id="older" class="button" href="${view.address().with("after", view.page().next()).href()}">Older runs</a>
    @endif
  </p>
@elseif(view.isFiltered())
  <section class="card empty"><h2>No run matches these filters</h2></section>
@elseif(view.namespace() == null)
  <section class="card empty">
    <h2>There are no runs that you can read</h2>
    <p>A run appears here if you can write to all of its repositories.</p>
  </section>
@else
  @template.firstRun(view.namespace())
@endif
