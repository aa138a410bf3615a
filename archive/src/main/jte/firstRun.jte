@param String namespace
<section class="card empty">
  <h2>Start a first run</h2>
  <p>A recipe says what the agent should do, and in which repository. Run this command in a clone of your repository. It writes a recipe, and prints the commands that apply and run it.</p>
  <pre>kubectl agent -n ${namespace} init</pre>
  <p class="muted">The run will appear in the list by itself.</p>
</section>
