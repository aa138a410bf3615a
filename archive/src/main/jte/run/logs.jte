@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.RunPageView
@import dev.postern.archive.console.view.RunView
@import dev.postern.protocol.archive.RunRecord
@param RunPageView view
!{RunView page = view.run();}
@if(page.record().launch() != null || !page.record().parts().isEmpty())
  <section>
    <h2>Prompt and logs</h2>
    <div class="card">
      @if(page.record().launch() != null && !page.record().launch().prompt().isEmpty())
        <details class="row">
          <summary>The prompt</summary>
          <pre>${Format.text(page.record().launch().prompt())}</pre>
        </details>
      @endif
      @for(RunRecord.Part part : page.record().parts())
        @if(part.isLog() && !part.name().equals("agent"))
          <details class="row" hx-get="${page.log(part.name()).href()}" hx-trigger="toggle once" hx-target="find .log" hx-disinherit="*">
            <summary>The log of the container ${part.name()}</summary>
            <div class="log" role="region" aria-label="Log of ${part.name()}" tabindex="0"></div>
          </details>
        @endif
      @endfor
    </div>
  </section>
@endif
