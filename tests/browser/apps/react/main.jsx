// Client routes over a JSON API. The page's data-list says how the list is shown.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes, useNavigate, useParams } from "react-router";
import { Profile, useJson, useTitle } from "./parts.jsx";

function Links({ people = [] }) {
  return (
    <ul>
      {people.map(({ id, name, position }) => (
        <li key={id}><Link to={`/people/${id}`}>{name}</Link>, {position}</li>
      ))}
    </ul>
  );
}

function WholeList() {
  return <Links people={useJson("/api/people")?.people} />;
}

function LoadMore() {
  const [page, setPage] = useState(1);
  const [people, setPeople] = useState([]);
  const batch = useJson(`/api/people?page=${page}`);
  useEffect(() => {
    if (batch) setPeople((earlier) => [...earlier, ...batch.people]);
  }, [batch]);
  return (
    <>
      <Links people={people} />
      {batch?.next && <button onClick={() => setPage(batch.next)}>Load more</button>}
    </>
  );
}

function NextButton() {
  const [page, setPage] = useState(1);
  const batch = useJson(`/api/people?page=${page}`);
  return (
    <>
      <Links people={batch?.people} />
      <button disabled={page === 1} onClick={() => setPage(page - 1)}>Previous</button>
      <button disabled={!batch?.next} onClick={() => setPage(batch.next)}>Next</button>
    </>
  );
}

function ClickableRows() {
  const navigate = useNavigate();
  return (
    <table>
      <tbody>
        {useJson("/api/people")?.people.map(({ id, name, position }) => (
          <tr key={id} onClick={() => navigate(`/people/${id}`)}>
            <td>{name}</td>
            <td>{position}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const root = document.getElementById("root");
const lists = { whole: WholeList, more: LoadMore, next: NextButton, rows: ClickableRows };
const List = lists[root.dataset.list];

function Home() {
  useTitle("Department of Computing");
  return (
    <>
      <h1>Department of Computing</h1>
      <p>We offer undergraduate and graduate degrees. Applications open in October.</p>
    </>
  );
}

function People() {
  useTitle("People");
  return <><h1>People</h1><List /></>;
}

function Person() {
  return <Profile id={useParams().id} />;
}

createRoot(root).render(
  <BrowserRouter>
    <nav><Link to="/">Home</Link> <Link to="/people">People</Link></nav>
    <main>
      <Routes>
        <Route path="/" element={<Home />} />
        <Route path="/people" element={<People />} />
        <Route path="/people/:id" element={<Person />} />
      </Routes>
    </main>
  </BrowserRouter>,
);
