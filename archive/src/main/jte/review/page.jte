@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.Page
@import dev.postern.archive.console.view.ReviewView
@param Page page
@param ReviewView view
!{CampaignView campaign = view.campaign();}
@template.layout(page = page, content = @`
  <p class="trail"><a href="/campaigns">Campaigns</a> / <a href="${campaign.home().href()}">${campaign.name()}</a> / Held change ${view.position()} of ${campaign.held().size()}</p>
  <div class="heading sticky">
    <h1>${view.repo().name()}</h1>
    <form class="actions" method="post" action="${campaign.below("approve").href()}">
      <input type="hidden" name="repo" value="${view.repo().name()}">
      <input type="hidden" name="commit" value="${view.change().commit()}">
      <input type="hidden" name="next" value="${view.next()}">
      <a class="button" href="${campaign.pageOf(view.change().agent())}">See the run</a>
      <a class="button" href="${view.next()}">Skip</a>
      @if(campaign.isWhole() && view.showsChange())
        <button class="primary" data-confirm="Publish the commit ${Format.commit(view.change().commit())} in ${view.repo().name()}?">Approve ${Format.commit(view.change().commit())}</button>
      @endif
    </form>
  </div>
  @if(view.repo().failure() != null)
    <p class="notice attention">${Format.sentence(Format.text(view.repo().failure().message()))}</p>
  @endif
  @if(view.showsChange())
    @if(view.run().diff().warning().isPresent())
      <p class="notice attention">${view.run().diff().warning().get()}</p>
    @endif
    <p class="muted">${Format.taskOf(view.run().run())}. To turn this change down, skip it. You can then retry it with a better prompt, or delete its Agent.</p>
    @template.agentSummary(view.run())
    @template.checkResults(view.run())
    <section>
      <h2>Changes</h2>
      @template.diff(view.run().diff())
    </section>
  @else
    <section class="card empty">
      <h2>The archive does not have this diff</h2>
      <p>You can read and approve the change in a terminal.</p>
      <pre>kubectl agent -n ${campaign.campaign().key().namespace()} campaign diff ${campaign.name()} ${view.repo().name()}</pre>
    </section>
  @endif
`)
