@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.SpendingView
@param SpendingView.Budget budget
<div class="row">
  <p class="lead">
    <b>${budget.summary().key().name()}</b>
    <span class="muted">${Format.dollars(budget.spent())} spent${budget.reserved() > 0 ? " and " + Format.dollars(budget.reserved()) + " reserved" : ""} of ${Format.dollars(budget.limit())} each ${budget.period()}</span>
  </p>
  <svg class="bar" aria-hidden="true">
    <rect class="${budget.tone().css()}" width="${Format.share(budget.spent(), budget.limit())}" height="100%"></rect>
    <rect class="neutral" x="${Format.share(budget.spent(), budget.limit())}" width="${Format.share(budget.reserved(), budget.limit())}" height="100%"></rect>
  </svg>
  @if(budget.warning().isPresent())
    <p class="prose"><span class="mark ${budget.tone().css()}">${budget.warning().get()}</span></p>
  @endif
</div>
