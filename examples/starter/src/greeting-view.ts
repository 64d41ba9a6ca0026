/** Clients with MCP Apps show this page for a call of `greet`. Others get the text alone. */
export const greetingView = `
<h2></h2>
<button>Say it in French</button>
<script>
  const show = ({ text }) => (document.querySelector('h2').textContent = text);
  view.onResult((result, { name }) => {
    show(result);
    document.querySelector('button').onclick = async () =>
      show(await view.call('greet', { name, greeting: 'Bonjour' }));
  });
</script>`;
