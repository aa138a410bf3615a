@import dev.postern.archive.console.view.Advice
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.SetupView
@import dev.postern.protocol.archive.ResourceSummary
@import java.util.List
@param String title
@param List<ResourceSummary> objects
@if(!objects.isEmpty())
  <section>
    <h2>${title}</h2>
    <div class="card">
      @for(ResourceSummary object : SetupView.problemsFirst(objects))
        <div class="row">
          <h3>${object.key().name()} @template.badge(Badge.of(object))</h3>
          @if(object.details().has("description"))
            <p class="prose">${Format.text(object.details().path("description").asText())}</p>
          @endif
          <p class="muted pairs">
            @for(var fact : SetupView.factsOf(object))
              <span>${fact.getKey()}: <code>${fact.getValue()}</code></span>
            @endfor
            @if(object.details().path("suspend").asBoolean())
              <span>Suspended</span>
            @endif
          </p>
          @if(!SetupView.isReady(object) && !object.message().isEmpty())
            <p class="prose">${Format.text(object.message())}</p>
            @template.advice(Advice.forObject(object.reason()))
          @endif
          @for(var problem : object.details().path("problems"))
            <p class="prose"><span class="mark attention">${Format.text(problem.asText())}</span></p>
          @endfor
        </div>
      @endfor
    </div>
  </section>
@endif
