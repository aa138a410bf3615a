@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.RunPageView
@import dev.postern.archive.console.view.RunView
@import dev.postern.crds.agent.AgentStatus
@import dev.postern.protocol.archive.RunSummary
@param RunPageView view
!{RunView page = view.run(); RunSummary run = page.run(); AgentStatus status = page.status();}
<section>
  <h2>Details</h2>
  <dl class="card facts">
    @if(!run.repo().isEmpty())
      <dt>Repository</dt><dd><a href="${Address.of("runs").with("repo", run.repo()).href()}">${run.repo()}</a></dd>
    @endif
    @if(!run.branch().isEmpty())
      <dt>Branch</dt><dd><code>${run.branch()}</code></dd>
    @endif
    @if(page.issue().isPresent())
      <dt>Issue</dt><dd><a href="${Address.external(page.issue().get().url())}" rel="noreferrer">#${page.issue().get().number()}</a></dd>
    @endif
    <dt>Recipe</dt><dd><a href="${Address.of("runs").with("recipe", run.recipe()).href()}">${run.recipe()}</a></dd>
    @if(!run.campaign().isEmpty())
      <dt>Campaign</dt><dd><a href="${Address.of("campaigns", run.namespace(), run.campaign()).href()}">${run.campaign()}</a></dd>
    @endif
    @if(page.spec().redeliver() != null)
      <dt>Work of</dt><dd><a href="${Address.of("runs", run.namespace(), page.spec().redeliver()).href()}">${page.spec().redeliver()}</a></dd>
    @endif
    @if(!run.model().isEmpty())
      <dt>Model</dt><dd>${run.model()}</dd>
    @endif
    @if(status.usage() != null)
      <dt>Cost</dt><dd>${status.usageIncomplete() ? "At least " : ""}${Format.dollars(run.costUsd())}</dd>
      <dt>Tokens</dt><dd>${Format.number(status.usage().inputTokens() + status.usage().cachedTokens())} in, ${Format.number(status.usage().outputTokens())} out</dd>
    @endif
    <dt>Created</dt><dd>@template.time(run.createdAt())</dd>
    <dt>Duration</dt><dd>@template.duration(run.createdAt(), run.endedAt())</dd>
    @if(!run.startedBy().isEmpty())
      <dt>Started by</dt><dd>${run.startedBy()}</dd>
    @endif
  </dl>
</section>
@if(status.network() != null && !(status.network().reached().isEmpty() && status.network().refused().isEmpty()))
  <section>
    <h2>Hosts</h2>
    <ul class="card lines">
      @template.run.hosts(status.network().refused(), "refused", "bad")
      @template.run.hosts(status.network().reached(), "reached", "ok")
      @if(status.network().unlisted() != null)
        <li class="muted">${Format.count(status.network().unlisted(), "connection")} to further hosts</li>
      @endif
    </ul>
  </section>
@endif
@if(page.related().size() > 1)
  <section>
    <h2>Runs on this ${page.related().stream().anyMatch(other -> other.prUrl() != null) ? "pull request" : "branch"}</h2>
    <ol class="card lines">
      @for(RunSummary other : page.related())
        <li>
          @if(other.uid().equals(run.uid()))
            <b aria-current="true">${other.name()}</b>
          @else
            <a href="${Address.of(other).href()}">${other.name()}</a>
          @endif
          @template.badge(Badge.of(other))
        </li>
      @endfor
    </ol>
  </section>
@endif
