// An act that is one press, unless the desk must ask why.
import { form } from "./forms.js";
import { dialog } from "./messages.js";
import { call } from "./server.js";

// The description is that of a form with no fields, but its `request` is the request itself.
export async function act(description) {
  const { request, basedOn, done } = description;
  let result;
  try {
    result = await call(description.call, { ...request, based_on: basedOn ?? {} });
  } catch (refusal) {
    if (refusal.needs !== "reason") throw refusal;
    return askWhy(description, refusal);
  }
  done?.(result);
}

// Resolves once the act is done or given up.
function askWhy(description, refusal) {
  const { key, title, submit, request, basedOn, done } = description;
  return new Promise((resolve) => {
    const question = form({
      key,
      title,
      submit,
      cancelLabel: "Cancel",
      basedOn,
      refusal,
      fields: [],
      call: description.call,
      request: () => request,
      cancel: () => asking.close(),
      done: (answer) => {
        asking.close();
        done?.(answer);
        // The dialog's own event comes a frame later, and the next key may come before that.
        resolve();
      },
    });
    const asking = dialog(title, question);
    asking.addEventListener("close", resolve);
  });
}
