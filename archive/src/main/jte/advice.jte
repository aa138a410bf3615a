@param java.util.Optional<String> html
@param String label = "What to do"
<%-- This is the manual's own text. --%>
@if(html.isPresent())
  <p class="advice"><b>${label}:</b> $unsafe{html.get()}</p>
@endif
