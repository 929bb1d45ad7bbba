// What the React and Next.js directories share.
import { useEffect, useState } from "react";

export function useJson(url) {
  const [data, setData] = useState(null);
  useEffect(() => {
    let isWanted = true;
    fetch(url)
      .then((response) => response.json())
      .then((fetched) => isWanted && setData(fetched));
    return () => {
      isWanted = false;
    };
  }, [url]);
  return data;
}

export function useTitle(title) {
  useEffect(() => {
    if (title) document.title = `${title} | Larkfield University`;
  }, [title]);
}

export function Profile({ id }) {
  const person = useJson(`/api/people/${id}`);
  useTitle(person?.name);
  if (!person) return <p>Loading…</p>;
  return (
    <article>
      <h1>{person.name}</h1>
      <p>{person.position}<br />{person.affiliation}</p>
      <p>Office: {person.office}<br />Email: {person.email}</p>
      <h2>Biography</h2>
      <p>{person.biography}</p>
      <h2>Research interests</h2>
      <ul>{person.research.map((topic) => <li key={topic}>{topic}</li>)}</ul>
      <h2>Selected publications</h2>
      <ul>{person.publications.map((paper) => <li key={paper}>{paper}</li>)}</ul>
    </article>
  );
}
