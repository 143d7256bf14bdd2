// The views, in the order of their tabs. Each name is a file in this folder, whose default export is a class with:
//
//   static title        the text of its tab
//   element             its content
//   draw()              brings the content in line with the state, using ask() for what it needs from the server.
//                       It runs after every change while the chosen taxonomy exists, and may return the page's title
//   controls            optional: a form for the header, which shows even while the server does not answer
//   enter()             optional: runs when the view is opened
//   submitDrafts()      optional: what is typed but not submitted, as choices to carry to another taxonomy or view
//   conceptActions(c)   optional: its buttons in the concept panel

export default [
  "pair",
  "text",
  "browse",
  "patient",
];
