@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.RunPageView
@import dev.postern.archive.console.view.RunView
@import dev.postern.protocol.archive.RunSummary
@param RunPageView view
!{RunView page = view.run(); RunSummary run = page.run();}
<p class="trail"><a href="/runs">Runs</a> / ${run.name()}</p>
<div class="heading">
  <h1>${Format.taskOf(run)}</h1>
  <form class="actions" method="post">
    <input type="hidden" name="uid" value="${run.uid()}">
    @if(page.canCancel())
      <button id="cancel" class="danger" formaction="${page.action("cancel")}" data-confirm="Cancel the run ${run.name()}? Its work so far is kept.">Cancel</button>
    @endif
    @if(page.canRetry())
      <button id="retry" formaction="${page.action("retry")}" title="Runs the model again">Retry</button>
    @endif
    @if(page.canRedeliver())
      <button id="redeliver" formaction="${page.action("redeliver")}" title="Checks and pushes the kept work, without the model">Redeliver</button>
    @elseif(page.canApprove())
      <button id="approve" class="primary" formaction="${page.action("redeliver")}" title="Checks and pushes the held work, without the model" data-confirm="Publish the held work of ${run.name()}?">Approve</button>
    @elseif(run.held() && !run.campaign().isEmpty())
      <a id="review" class="button primary" href="${Address.of("campaigns", run.namespace(), run.campaign(), "review").with("repo", run.repo()).href()}">Review</a>
    @endif
  </form>
</div>
<section class="card outcome ${Badge.of(run).tone().css()}" aria-label="Outcome">
  <h2>@template.badge(Badge.of(run)) ${page.headline().equals(Badge.of(run).label()) ? "" : page.headline()} @template.pullRequest(run)</h2>
  @if(!page.message().isEmpty())
    <p class="prose">${page.message()}</p>
  @endif
  @template.advice(page.advice(), page.hasEnded() ? "What to do" : "If this lasts")
  @if(page.canApprove() && page.diff().warning().isPresent())
    <p><span class="mark attention">${page.diff().warning().get()}</span></p>
  @endif
  @for(String what : page.missing())
    <p class="muted">The archive lacks ${Format.text(what)}.</p>
  @endfor
</section>
