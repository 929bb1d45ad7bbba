"use client";
import Link from "next/link";
import { useJson, useTitle } from "../../../react/parts.jsx";

export default function People() {
  useTitle("People");
  const people = useJson("/api/people")?.people ?? [];
  return (
    <>
      <h1>People</h1>
      <ul>
        {people.map(({ id, name, position }) => (
          <li key={id}><Link href={`/profile?id=${id}`}>{name}</Link>, {position}</li>
        ))}
      </ul>
    </>
  );
}
