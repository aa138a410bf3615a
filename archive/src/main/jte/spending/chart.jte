@import dev.postern.archive.console.view.Chart
@import dev.postern.archive.console.view.Format
@import java.util.List
@param Chart chart
!{int bars = chart.bars().size();}
<figure class="card chart">
  <figcaption>${chart.title()}</figcaption>
  <div class="scale" aria-hidden="true"><span>${chart.format().apply(chart.top())}</span><span>${chart.format().apply(chart.top() / 2)}</span><span>0</span></div>
  <svg role="img" aria-label="${chart.title()}. The table below has the totals.">
    @for(String height : List.of("0%", "50%", "100%"))
      <line x2="100%" y1="${height}" y2="${height}"></line>
    @endfor
    @for(int index = 0; index < bars; index++)
      @for(Chart.Segment segment : chart.bars().get(index).segments())
        <rect class="colour-${segment.colour()}" x="${Format.share(index + 0.12, bars)}" width="${Format.share(0.76, bars)}" y="${Format.share(chart.top() - segment.below() - segment.value(), chart.top())}" height="${Format.share(segment.value(), chart.top())}"><title>${chart.bars().get(index).label()}, ${segment.name()}: ${chart.format().apply(segment.value())}</title></rect>
      @endfor
    @endfor
  </svg>
  <div class="dates" aria-hidden="true"><span>${chart.bars().getFirst().label()}</span><span>${chart.bars().get(bars / 2).label()}</span><span>${chart.bars().getLast().label()}</span></div>
</figure>
