"use client";
import { useSearchParams } from "next/navigation";
import { Suspense } from "react";
import { Profile } from "../../../react/parts.jsx";

function Person() {
  return <Profile id={useSearchParams().get("id")} />;
}

export default function Page() {
  return <Suspense fallback={<p>Loading…</p>}><Person /></Suspense>;
}
