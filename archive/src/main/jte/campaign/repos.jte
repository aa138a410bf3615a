@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Format
@import dev.postern.crds.campaign.CampaignRepo
@param CampaignView view
@if(!view.rows().isEmpty())
  <section>
    <h2>Repositories</h2>
    <table class="card rows">
      <thead>
        <tr><th>State</th><th>Repository</th><th>Result</th><th class="number">Cost</th></tr>
      </thead>
      <tbody>
        @for(CampaignRepo repo : view.rows())
          <tr>
            <td>@template.badge(Badge.of(repo.state()))</td>
            <td class="main">
              <a id="repo-${repo.id()}" class="title" href="${repo.run() == null ? null : view.pageOf(repo.run().agent())}">${repo.name()}</a>
              @if(repo.canary() || repo.dropped())
                <small>${repo.dropped() ? "Has dropped out of the selection" : "Canary"}</small>
              @endif
            </td>
            <td>
              @if(repo.pullRequest() != null)
                <a href="${Address.external(repo.pullRequest().url())}" rel="noreferrer">Pull request #${repo.pullRequest().number()}</a>
              @endif
              @if(repo.canBeApproved())
                <a id="review-${repo.id()}" href="${view.below("review").with("repo", repo.name()).href()}">Review ${Format.count(repo.held().files(), "file")}</a>
                <span class="plus">+${repo.held().additions()}</span> <span class="minus">−${repo.held().deletions()}</span>
              @endif
              @if(repo.failure() != null && !repo.isBusy() && !repo.hasEndedPullRequest())
                <span class="muted">${Format.words(repo.failure().reason())}</span>
              @endif
            </td>
            <td class="number">@if(repo.costUsd() > 0)${Format.dollars(repo.costUsd())}@endif</td>
          </tr>
        @endfor
      </tbody>
    </table>
    <p class="paging">
      @if(view.offset() > 0)
        <a id="previous" class="button" href="${view.address().with("offset", Math.max(0, view.offset() - CampaignView.PAGE_SIZE)).href()}">Previous</a>
      @endif
      @if(view.offset() + CampaignView.PAGE_SIZE < view.selected().size())
        <a id="next" class="button" href="${view.address().with("offset", view.offset() + CampaignView.PAGE_SIZE).href()}">Next</a>
      @endif
    </p>
  </section>
@endif
