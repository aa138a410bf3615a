@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Advice
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Format
@import dev.postern.crds.campaign.CampaignRepo
@param CampaignView view
<div class="heading">
  <h1>${view.name()} @if(view.isWhole())@template.badge(Badge.of(view.campaign()))@endif</h1>
  <form class="actions" method="post" action="${view.below("retry").href()}">
    <a id="runs" class="button" href="${Address.of("runs").with("campaign", view.name()).href()}">All runs</a>
    @if(view.canRetryFailed())
      <button id="retry" title="Runs the model again in each repository that has failed">Retry the failed</button>
    @endif
    @if(!view.held().isEmpty())
      <a id="review" class="button primary" href="${view.below("review").href()}">Review ${Format.count(view.held().size(), "held change")}</a>
    @endif
  </form>
</div>
@if(view.hasProblem())
  <section class="card outcome bad" aria-label="Problem">
    <p class="prose">${Format.text(view.campaign().message())}</p>
    @template.advice(Advice.forObject(view.campaign().reason()))
  </section>
@endif
<section class="card padded" aria-label="Progress">
  <p class="lead">
    <b>${Format.number(view.count(CampaignRepo.State.MERGED))} of ${Format.number(view.repos().size())} merged</b>
    <span class="muted">${Format.dollars(view.costUsd())} so far${view.isWhole() ? "" : ", in the repositories whose runs you can read"}</span>
  </p>
  @template.campaignBar(view)
  <nav class="chips" aria-label="States">
    <a id="state-all" class="chip" href="${view.home().href()}" aria-current="${view.address().find("state").isEmpty() ? "true" : null}">All ${Format.number(view.repos().size())}</a>
    @for(CampaignView.Segment segment : view.segments())
      !{String state = segment.state().lowerCase();}
      <a id="state-${state}" class="chip" href="${view.home().with("state", state).href()}" aria-current="${view.address().get("state").equals(state) ? "true" : null}"><span class="mark ${Badge.of(segment.state()).tone().css()}">${Format.number(segment.count())} ${state}</span></a>
    @endfor
  </nav>
</section>
