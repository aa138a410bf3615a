@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Format
@import dev.postern.crds.campaign.CampaignRepo
@import java.util.List
@param List<CampaignView> view
@if(view.isEmpty())
  <section class="card empty">
    <h2>There are no campaigns</h2>
    <p>A campaign makes one change in many repositories. Adapt <code>examples/campaign.yaml</code>, and see what it would do before you apply it.</p>
    <pre>kubectl agent campaign plan campaign.yaml</pre>
  </section>
@else
  <table class="card rows">
    <thead>
      <tr><th>Campaign</th><th>State</th><th>Progress</th><th class="number">Cost</th></tr>
    </thead>
    <tbody>
      @for(CampaignView campaign : view)
        <tr>
          <td class="main">
            <a id="${campaign.home().path()}" class="title" href="${campaign.home().href()}">${campaign.name()}</a>
            <small>${campaign.isWhole() ? campaign.campaign().details().path("stationRef").asText() : campaign.campaign().key().namespace()}</small>
          </td>
          <td>@if(campaign.isWhole())@template.badge(Badge.of(campaign.campaign()))@endif</td>
          <td class="progress">@template.campaignBar(campaign)<small>${Format.number(campaign.count(CampaignRepo.State.MERGED))} of ${Format.number(campaign.repos().size())} merged</small></td>
          <td class="number">${Format.dollars(campaign.costUsd())}</td>
        </tr>
      @endfor
    </tbody>
  </table>
@endif
