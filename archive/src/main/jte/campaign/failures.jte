@import dev.postern.archive.console.view.Advice
@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Format
@import dev.postern.crds.campaign.CampaignRepo
@import java.util.List
@param CampaignView view
!{List<List<CampaignRepo>> groups = CampaignRepo.failuresByCause(view.repos());}
@if(!groups.isEmpty())
  <section>
    <h2>Failures by cause</h2>
    <div class="card">
      @for(List<CampaignRepo> group : groups.stream().limit(CampaignView.PAGE_SIZE).toList())
        !{CampaignRepo.Failure failure = group.getFirst().failure();}
        <div class="row">
          <h3><span class="mark bad">${Format.words(failure.reason())}</span> <span class="muted">in ${group.size() == 1 ? group.getFirst().name() : Format.number(group.size()) + " repositories"}</span></h3>
          <p class="prose">${group.size() == 1 ? "" : "In " + group.getFirst().name() + ": "}${Format.text(failure.message())}</p>
          @template.advice(Advice.forObject(failure.reason()))
          @if(group.size() > 1)
            <p class="muted">${dev.postern.common.text.Text.shortList(group.stream().map(CampaignRepo::name).toList())}</p>
          @endif
        </div>
      @endfor
    </div>
  </section>
@endif
